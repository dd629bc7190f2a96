// The archives, the package, and the help that is made from the option table.
#include "config/options.h"
#include "core/commands/commands.h"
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
    assert_says(sh("%s %s/bin/faultline ./shop", as_user, prefix).err, "\nRerun: faultline run -- ./shop\n");
    assert_says(must("echo '#include <faultline.h>' | CPATH= gcc -E $(PKG_CONFIG_PATH=$PWD/%s/lib/pkgconfig pkg-config "
                     "--cflags faultline) -",
                     prefix),
                "faultline_capture");
}

Test(shipping, the_source_archive_builds_without_git)
{
    must(MAKE " dist && tar -xzf dist/faultline-*.tar.gz && ln -s $ROOT/.deps faultline-*/ && "
              "make -s -j2 -C faultline-*/ CFLAGS=-O0 install PREFIX=$PWD/prefix && rm -r faultline-*/");
    assert_reports_for_an_ordinary_user("prefix");
}

static void assert_needs_only_glibc(const char *prefix)
{
    const char *needed =
        must("readelf -d %s/bin/faultline %s/lib/*.so | grep NEEDED | grep -o '[^[]*]' | sort -u", prefix, prefix);
    assert_says(needed, "libc.so.6");
    struct strings libraries = strings_split(test_arena(), text_trim(test_arena(), needed), '\n');
    FOR_EACH (library, &libraries)
        cr_assert(text_among(*library, "libc.so.6] libdl.so.2] libpthread.so.0] libfaultline.so]") ||
                      text_starts(*library, "ld-linux"),
                  "%s", *library);
}

Test(shipping, the_binary_archive_needs_only_glibc_and_can_be_relinked)
{
    must(MAKE " bindist && mkdir elsewhere && tar -xzf dist/*-linux-*.tar.gz -C elsewhere --strip-components=1");
    assert_needs_only_glibc("elsewhere");
    assert_reports_for_an_ordinary_user("elsewhere");

    const char *relinking = read_file("elsewhere/share/doc/faultline/RELINKING.md");
    static const char *const sources[] = {"elfutils", "libunwind", "capstone", "jansson",
                                          "libinih",  "zlib",      "libiberty"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        assert_says(relinking, format("| %s | ", sources[i]));
        assert_says(read_file(format("elsewhere/share/doc/faultline/licences/%s", sources[i])), "opyright");
    }
    assert_says(read_file("elsewhere/share/doc/faultline/licences/common-licenses/LGPL-3"), "GNU LESSER GENERAL");
    assert_says(read_file("elsewhere/share/doc/faultline/licences/common-licenses/LGPL-2.1"), "GNU LESSER GENERAL");
    must("rm elsewhere/bin/faultline elsewhere/lib/faultline-reporter && cd elsewhere/share/doc/faultline && "
         "sed -n \"s,^    cc .*,& -L$(echo $ROOT/.deps/usr/lib/*-linux-gnu),p\" RELINKING.md | sh -e");
    assert_reports_for_an_ordinary_user("elsewhere");

    // The reporter for crashes needs no other, and gives what that would.
    const char *crash = "LD_PRELOAD=$PWD/elsewhere/lib/libfaultline.so setarch -R ./wide 2>&1 | grep -v pid";
    write_file("wide.c",
               "int main(int count, char **words)\n{\n    return sizeof \"\u65e5\u672c\" + *words[count];\n}\n");
    const char *quick = must("gcc -g wide.c -o wide && mv elsewhere/bin away && %s", crash);
    assert_says(quick, "words[count] is NULL");
    cr_assert_str_eq(must("mv away elsewhere/bin && rm elsewhere/lib/faultline-reporter && %s", crash), quick);
}

Test(shipping, without_apt_make_deps_says_what_to_install)
{
    must("mkdir bin && for tool in sed dirname id tr grep sort fold; do ln -s $(command -v $tool) bin; done");
    struct outcome outcome = sh("PATH=$PWD/bin $(command -v make) -s -C $ROOT deps");
    cr_assert_eq(outcome.status, 0, "%s", outcome.err);
    assert_says(outcome.err, "There is no apt here");
    assert_says(outcome.err, " libcapstone-dev ");
    assert_never_says(outcome.err, "chromium");
}

Test(shipping, a_missing_library_is_named_before_anything_is_compiled)
{
    struct outcome outcome = sh("PKG_CONFIG_LIBDIR=$PWD make -s -C $ROOT BUILD=$PWD/build $PWD/build/bin/faultline");
    cr_assert_neq(outcome.status, 0);
    assert_says(outcome.err, "libdw");
    assert_says(outcome.err, "`make deps` installs what the build needs");
}

// Debian's inih adds variables that no other has.
Test(shipping, only_upstream_inih_is_used)
{
    cr_assert_str_eq(must("nm -u $BUILD/obj/config/*.o | grep -ow 'ini_.*'"), "ini_parse_stream\n");
}

Test(shipping, the_debian_package_names_its_libraries)
{
    assert_says(must(MAKE " deb >/dev/null && dpkg-deb -x dist/*.deb root && dpkg-deb -f dist/*.deb Depends"),
                "libdw1");
    assert_reports_for_an_ordinary_user("root/usr");
}

static bool command_takes(const struct command *command, const char *name)
{
    for (const struct option_spec *option = option_specs; option < option_specs + option_count; option++)
        if (text_equal(option->name, name) && (option->commands & command->bit))
            return true;
    return false;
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
            assert_text(offered, flag, command_takes(command, option->name), __FILE__, __LINE__);
            cr_assert(!(option->commands & command->bit) ||
                          (text_contains(help, flag) && text_contains(manual, format("--%s", option->name)) &&
                           text_contains(zsh, option->help)),
                      "%s", flag);
        }
    }
    cr_assert_str_eq(
        must(". $BUILD/share/bash-completion/completions/faultline; COMP_WORDS=(faultline export --format s); "
             "COMP_CWORD=3; _faultline; echo \"${COMPREPLY[*]}\""),
        "sentry\n");
    cr_assert_str_eq(must("faultline --version"), "faultline " FAULTLINE_VERSION "\n");
}

Test(shipping, the_docs_name_every_option)
{
    const char *page = must("cat $ROOT/docs/reference/configuration.md");
    for (size_t i = 0; i < option_count; i++)
        assert_says(page, format("`%s`", option_specs[i].name));
}
