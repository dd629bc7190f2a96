#include "config/options.h"
#include "core/attribute/ownership.h"
#include "core/base/path.h"
#include "tests/support/harness.h"

SUITE(settings);

static const char *here(const char *path)
{
    return path_join(test_arena(), path_current_directory(test_arena()), path);
}

static struct settings *load(const char *text)
{
    write_file("faultline.conf", text);
    return settings_load(test_arena(), &(struct settings_request){.start_directory = here(".")});
}

static bool is_users(const struct settings *settings, const char *file, const char *module, const char *function)
{
    const struct rule *rule =
        rules_decide(settings, &(struct code_identity){file ? here(file) : NULL, module, function, false}, NULL);
    return !rule || rule->user;
}

Test(settings, files_as_people_save_them)
{
    const char *forms[] = {
        "[frames]\nframework = mes dépôts/\n[options]\ncontext = 4\n",
        "\xef\xbb\xbf[frames]\r\nframework = mes dépôts/\r\n[options]\r\ncontext = 4",
        "[frames]\rframework = mes dépôts/\r[options]\rcontext = 4\r",
        "  [ Frames ]\n\n\tFrameWork=\"mes dépôts\"  # vendored\n  [OPTIONS] ; looks\n    Context : '4'\n",
        format("#%05000d context = 9\n[frames]\nframework = ./mes dépôts ; ours\n[options]\ncontext = “4”\n", 0),
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const struct settings *settings = load(forms[i]);
        cr_assert_eq(settings->problems.count, 0, "form %zu: %s", i, settings->problems.items[0]);
        cr_assert(settings->context == 4 && !is_users(settings, "mes dépôts/queue.c", NULL, NULL), "form %zu", i);
    }
}

Test(settings, each_mistake_has_its_line_and_cause)
{
    const char *mistakes[][2] = {
        {"[frames]\n\nusr = x\n", "faultline.conf:3: unknown key 'usr'; did you mean 'user'?"},
        {"\n[frame]\nuser = x\n", "faultline.conf:2: unknown section [frame]; did you mean [frames]?"},
        {"[options]\nframes = most\n", ":2: frames takes one of user, all, not 'most'"},
        {"[frames]\ncontext = 3\n", ":2: 'context' belongs under [options]"},
        {"user = x\n", ":1: 'user' comes before any section"},
        {"[frames]\ndeps/\n", ":2: expected 'key = value'"},
        {"[frames\n", ":1: this section header lacks its ']'"},
        {"[hint h]\nfact = dubble-free\nsay = x\n", ":2: unknown fact 'dubble-free'; did you mean 'double-free'?"},
        {"[hint h]\nwhen = x\n", ":1: a hint needs both"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        const struct settings *settings = load(mistakes[i][0]);
        cr_assert_eq(settings->problems.count, 1, "%s", mistakes[i][0]);
        assert_says(settings->problems.items[0], mistakes[i][1]);
    }
}

Test(settings, what_is_given_twice_counts_once)
{
    size_t built_in = load("")->hints.count;
    const struct settings *settings = load("[hint a]\nwhen = x\nsay = old\n[hint b]\nwhen = x\nsay = other\n"
                                           "[hint a]\nwhen = x\nsay = new\nsay = words\n[nowhere]\nx = 1\ny = 2\n");
    cr_assert_eq(settings->hints.count, built_in + 2);
    cr_assert_str_eq(settings->hints.items[built_in].say, "other");
    cr_assert_str_eq(settings->hints.items[built_in + 1].say, "new words");
    cr_assert_eq(settings->problems.count, 1);

    struct settings *emptied = load("");
    const char *words[] = {"pin", "none", "tan", "pin", "tan"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        option_assign(emptied, option_find("secret"), words[i], "/", "test");
    cr_assert_str_eq(strings_join(test_arena(), &emptied->secrets, " "), "tan pin");
}

Test(settings, a_file_found_upward_cannot_say_where_to_write_or_whom_to_ask)
{
    const struct settings *settings =
        load("[options]\nreport-dir = /x\ndebuginfod = http://localhost\nsecret = none\n");
    cr_assert(!settings->report_dir && !settings->debuginfod && settings->secrets.count &&
              settings->problems.count == 3);
    setenv("FAULTLINE_CONFIG", "faultline.conf", 1);
    settings = load("[options]\nreport-dir = out\n");
    cr_assert(text_equal(settings->report_dir, here("out")) && !settings->problems.count);
}

Test(settings, flag_over_variable_over_nearest_file_over_users_file)
{
    write_file(".config/faultline/faultline.conf", "[options]\ncontext = 3\n");
    cr_assert_eq(load("")->context, 3);
    cr_assert_eq(load("[options]\ncontext = 4\n")->context, 4);
    setenv("FAULTLINE_CONTEXT", "5", 1);
    cr_assert_eq(load("[options]\ncontext = 4\n")->context, 5);
    struct assignments flags = {&(struct assignment){option_find("context"), "6", "--context"}, 1, 1};
    cr_assert_eq(settings_load(test_arena(), &(struct settings_request){here("."), NULL, &flags, false})->context, 6);
    cr_assert_eq(settings_load(test_arena(), &(struct settings_request){here("."), NULL, NULL, true})->context, 2);
}

Test(settings, a_list_variable_keeps_double_colons)
{
    setenv("FAULTLINE_FRAMEWORK_FUNCTION", "boost::*:pool_*", 1);
    const struct settings *settings = load("");
    cr_assert(!is_users(settings, "x.c", NULL, "boost::asio::run") && !is_users(settings, "x.c", NULL, "pool_take"));
    cr_assert(is_users(settings, "x.c", NULL, "boost"));
}

Test(settings, globs_decide_first_and_then_the_longest_prefix)
{
    const struct settings *settings =
        load("[frames]\nframework = deps/\nuser = deps/ours/\nframework = *_generated.c\nuser = third_party/fork\n");
    const char *theirs[] = {"deps/a.c",
                            "deps/ours/x_generated.c",
                            "third_party/z/z.c",
                            "build/_deps/fmt-src/x.cc",
                            "/usr/include/c++/12/vector",
                            "/home/u/.cargo/registry/src/serde/lib.rs",
                            "/rustc/abc/library/core/src/ptr.rs",
                            "vendor/catch.hpp",
                            "/opt/gcc/include/c++/14/map"};
    const char *ours[] = {"deps/ours/a.c",        "deps/a_test.c",       "depsx/a.c",
                          "third_party/fork/a.c", "/usr/src/app/main.c", "../src/x.c"};
    for (size_t i = 0; i < COUNT_OF(theirs); i++)
        cr_assert_not(is_users(settings, theirs[i], "/srv/app", "f"), "%s", theirs[i]);
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        cr_assert(is_users(settings, ours[i], "/srv/app", "f"), "%s", ours[i]);
}

Test(settings, a_users_own_namespace_may_be_called_core)
{
    const struct settings *settings = load("");
    cr_assert(is_users(settings, "engine.cpp", "/srv/app", "core::start"));
    cr_assert_not(is_users(settings, NULL, "/srv/app", "core::panicking::panic"));
}

Test(settings, a_project_inside_a_dependency_folder_is_still_the_users)
{
    const struct settings *settings =
        settings_load(test_arena(), &(struct settings_request){.start_directory = "/w/third_party/mine"});
    cr_assert(is_users(settings, "/w/third_party/mine/a.c", NULL, NULL));
    cr_assert_not(is_users(settings, "/w/third_party/mine/third_party/b.c", NULL, NULL));
}

Test(settings, random_text_never_breaks_the_loader)
{
    static const char *const pieces[] = {"[",  "]",    "hint ", "frames", "options", "paths", "=",  "\n",   "\r", "\"",
                                         " #", "when", "say",   "user",   "context", "*",     "~/", "\xff", "9"};
    uint64_t seed = 3;
    for (int round = 0; round < 300; round++) {
        struct strings text = {0};
        for (int i = 0; i < 40; i++)
            VECTOR_PUSH(test_arena(), &text, pieces[random_below(&seed, COUNT_OF(pieces))]);
        const struct settings *settings = load(strings_join(test_arena(), &text, ""));
        FOR_EACH (problem, &settings->problems)
            assert_says(*problem, "faultline.conf:");
        cr_assert_not(is_users(settings, NULL, "/usr/lib/libz.so.1", NULL));
    }
}
