// The archives, the package, and the help that is made from the option table.
#include "config/options.h"
#include "core/cli/commands.h"
#include "tests/support/harness.h"

#include <unistd.h>

SUITE(shipping);

#define MAKE "make -s -C $ROOT BUILD=${BUILD#$ROOT/} DIST=$PWD/dist"

static void assert_reports_for_an_ordinary_user(const char *prefix)
{
    must("cp $PROGRAMS/demo/orders.c . && gcc -g -pthread orders.c -o shop && chmod -R a+rX .");
    const char *as_user = geteuid() == 0 ? "setpriv --reuid=65534 --regid=65534 --clear-groups" : "";
    assert_says(sh("%s %s/bin/faultline-exec ./shop", as_user, prefix).err,
                "orders.c:22:29: in order_total: order->customer is NULL");
    assert_says(sh("%s %s/bin/faultline ./shop", as_user, prefix).err, "faultline: 1 failure, 1 cause");
    assert_says(must("echo '#include <faultline.h>' | CPATH= gcc -E $(PKG_CONFIG_PATH=$PWD/%s/lib/pkgconfig pkg-config "
                     "--cflags faultline) -",
                     prefix),
                "faultline_capture");
}

Test(shipping, the_source_archive_builds_without_git)
{
    must(MAKE " dist && tar -xzf dist/faultline-*.tar.gz && make -s -j2 -C faultline-*/ CFLAGS=-O0 install "
              "PREFIX=$PWD/prefix && rm -r faultline-*/");
    assert_reports_for_an_ordinary_user("prefix");
}

Test(shipping, the_binary_archive_works_anywhere)
{
    must(MAKE " bindist && mkdir elsewhere && tar -xzf dist/*-linux-x86_64.tar.gz -C elsewhere --strip-components=1");
    assert_reports_for_an_ordinary_user("elsewhere");
}

Test(shipping, the_debian_package_names_its_libraries)
{
    assert_says(must(MAKE " deb >/dev/null && dpkg-deb -x dist/*.deb root && dpkg-deb -f dist/*.deb Depends"),
                "libdw1");
    assert_reports_for_an_ordinary_user("root/usr");
}

Test(shipping, help_manual_and_completions_have_every_option)
{
    const char *manual = must("MANWIDTH=200 LC_ALL=C man --nh -l $BUILD/share/man/man1/faultline.1"),
               *zsh = must("cat $BUILD/share/zsh/site-functions/_faultline");
    cr_assert_str_empty(
        sh("man --warnings -l $BUILD/share/man/man[15]/* >/dev/null; zsh -n $BUILD/share/zsh/site-functions/_faultline")
            .err);
    for (const struct command *command = commands; command < commands + command_count; command++) {
        const char *help = must("faultline %s --help", command->name);
        const char *offered = must(". $BUILD/share/bash-completion/completions/faultline; COMP_WORDS=(faultline %s "
                                   "--); COMP_CWORD=2; _faultline; echo \"${COMPREPLY[*]} \"",
                                   command->name);
        assert_says(help, "Examples:\n  faultline");
        for (const struct option_spec *option = option_specs; option < option_specs + option_count; option++) {
            const char *flag = format("--%s ", option->name);
            assert_text(offered, flag, option->commands & command->bit, __FILE__, __LINE__);
            cr_assert(!(option->commands & command->bit) ||
                          (text_contains(help, flag) && text_contains(manual, format("--%s", option->name)) &&
                           text_contains(zsh, option->help)),
                      "%s", flag);
        }
    }
    cr_assert_str_eq(must("faultline --version"), "faultline " FAULTLINE_VERSION "\n");
}

Test(shipping, the_docs_name_every_option)
{
    const char *page = must("cat $ROOT/docs/configuration.md");
    for (size_t i = 0; i < option_count; i++)
        assert_says(page, format("`%s`", option_specs[i].name));
}
