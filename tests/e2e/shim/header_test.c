// faultline.h, and the example of docs/reference/frameworks.md.
#include "tests/support/harness.h"

#include <signal.h>
#include <string.h>

SUITE(header);

static void user_build(void)
{
    must("cp $PROGRAMS/frameworks/{user.c,runtime.[ch]} . && gcc -g -pthread user.c runtime.c -o app");
}

static const char *at(const char *mark)
{
    return format("user.c:%d", line_of("user.c", format("// %s\n", mark)));
}

static int occurrences(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

Test(header, the_example_points_at_the_users_lines)
{
    const char *builds[] = {"gcc -O0", "gcc -O2", "clang -O2"};
    must("cp -r $PROGRAMS/frameworks/example/* .");
    int weights = line_of("model.c", "*weights"), product = line_of("model.c", "*product");
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        must("%s -g -Wall -Wextra -Werror -pthread model.c graph/graph.c -o model", builds[i]);
        struct shimmed_run run = shimmed("./model");
        cr_assert(!run.report && text_equal(run.outcome.out, "14\n"));
        shimmed("./model export");
        cr_assert_str_eq(must("jq '.objects[2].frames[] | select(.user).line' graph.json"), format("%d\n", product));
        run = shimmed("./model null");
        cr_assert(run.outcome.status == -SIGSEGV && run.report->culprit->line == weights, "%s", run.outcome.err);
        assert_says(run.outcome.err,
                    format("model.c:%d: this was caused by weights, defined here, in main\n  scope: train\n"
                           "  context: device = gpu:0 (entered at model.c:%d)\n",
                           weights, weights - 1));
        run = shimmed("./model short");
        cr_assert(run.outcome.status == 1 && run.report->culprit->line == product, "%s", run.outcome.err);
        assert_says(run.outcome.err, format("differ in node product (defined at model.c:%d)\n", product));
        assert_says(run.outcome.err,
                    format("prices (defined at model.c:%d), weights (defined at model.c:%d)\n", weights - 2, weights));
    }
}

Test(header, is_strict_c99_and_cxx_with_and_without_the_shim)
{
    const char *builds[] = {"gcc -std=c99 -O2", "clang -std=c99 -no-pie -fno-pie", "g++ -x c++ -std=c++98 -no-pie",
                            "clang++ -x c++ -std=c++20 -O2"};
    must("cp $PROGRAMS/frameworks/every_call.c .");
    write_file("hidden.c", "#include <faultline.h>\nFAULTLINE_EXCLUDE_THIS_FILE();\n");
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        must("%s -g -pedantic -Wall -Wextra -Wconversion -Wshadow -Werror every_call.c hidden.c -o app", builds[i]);
        struct outcome plain = sh("./app");
        cr_assert_str_eq(plain.out, "1 [no ] [] -1\n");
        cr_assert_str_eq(plain.err, "bad {{node b}}\n");
        cr_assert_str_eq(shimmed("FAULTLINE_DISABLE=1 ./app").outcome.out, plain.out);
        struct shimmed_run run = shimmed("./app");
        cr_assert_str_eq(run.outcome.out,
                         format("1 [no ] [every_call.c:%d (main)] 0\n", line_of("every_call.c", "captured")));
        cr_assert(run.reports.count == 1 && run.report->notes.count == 0, "%s", run.outcome.err);
    }
}

Test(header, nested_pushes_show_one_origin_with_its_restored_scopes)
{
    user_build();
    struct shimmed_run run = shimmed("./app nested");
    cr_assert_eq(occurrences(run.outcome.err, "caused by"), 1);
    assert_says(run.outcome.err, format("%s: this was caused by step, defined here, in nested", at("nested capture")));
    assert_says(run.outcome.err,
                format("  scope: train/grad(loss)\n  context: device = gpu:1 (entered at %s)\n", at("nested context")));
    cr_assert_eq(run.report->culprit->line, line_of("user.c", "// nested capture"));
    assert_says(run.outcome.out, "No context was active when node bare was defined.");
    assert_never_says(run.outcome.out, "train");
}

Test(header, a_user_frame_after_the_push_stays_the_culprit)
{
    user_build();
    struct shimmed_run run = shimmed("./app callback");
    cr_assert_eq(run.report->culprit->line, line_of("user.c", "// in callback"));
    assert_says(run.outcome.err, format("%s: this was caused by job, defined here", at("callback capture")));
    assert_says(run.outcome.err, "faultline_capture(); // callback capture");
}

Test(header, expands_known_tags_and_leaves_the_rest)
{
    user_build();
    const char *out = shimmed("./app expand").outcome.out;
    assert_says(out, format("bad node product (defined at %s); {{node nobody}} {{node}} {{ node a}} {{node a} "
                            "{node a (defined at %s)}\nInputs of node product: a (defined at %s)\n"
                            "Context of node product: device = gpu:0 (entered at %s)\n",
                            at("product"), at("leaves"), at("leaves"), at("device")));
    assert_says(out, "forgotten {{node product}}\n[node a ] 1\n");
    assert_says(shimmed("./app asserts").report->summary, format("node product (defined at %s)", at("product")));
}

Test(header, expands_tags_in_an_exception)
{
    write_file("app.cpp",
               "#include <faultline.h>\n#include <stdexcept>\nint main() {\n"
               "faultline_define(\"node\", \"x\", 0, 0);\nthrow std::runtime_error(\"bad {{node x}}\"); }\n");
    must("g++ -g app.cpp -o app");
    assert_says(shimmed("./app").outcome.err, "bad node x (defined at app.cpp:4)");
}

Test(header, errors_at_one_line_are_told_apart_by_their_tags)
{
    user_build();
    struct shimmed_run run = shimmed("./app errors");
    cr_assert_eq(run.reports.count, 2);
    assert_says(run.outcome.err, "happened 2 times");
    assert_says(run.outcome.out, "errno kept: 1");
}

// A copy of the shim whose reporter is a script.
static void reporter_replace(const char *script)
{
    write_file("bin/faultline", format("#!/bin/sh\n%s\n", script));
    must("chmod +x bin/faultline && mkdir lib && cp $SHIM lib");
}

Test(header, many_summaries_start_one_reporter)
{
    user_build();
    reporter_replace(format("echo >>starts; exec %s/bin/faultline \"$@\"", getenv("BUILD")));
    const char *out = must("LD_PRELOAD=$PWD/lib/libfaultline.so ./app summaries");
    const char *inner = format("%s (summary_print)", at("summary"));
    cr_assert_eq(occurrences(out, format("[]\n[%s]\n[%s\n%s (summaries)]\n", inner, inner, at("summaries"))), 100);
    cr_assert_str_eq(read_file("starts"), "\n");
}

Test(header, a_dead_reporter_leaves_messages_as_they_were_with_one_note)
{
    user_build();
    reporter_replace("kill -9 $$");
    struct outcome plain = sh("./app errors"), outcome = sh("LD_PRELOAD=$PWD/lib/libfaultline.so ./app errors");
    const char *note = "faultline: note: errors are not annotated, because the reporter failed\n";
    cr_assert_eq(outcome.status, 0);
    cr_assert_str_eq(outcome.out, plain.out);
    cr_assert_eq(occurrences(outcome.err, note), 1);
    cr_assert_str_eq(text_replace(test_arena(), outcome.err, note, ""), plain.err);
}

Test(header, unbalanced_pops_cost_one_note)
{
    user_build();
    struct shimmed_run run = shimmed("./app unbalanced");
    cr_assert(run.outcome.status == 0 && text_starts(run.outcome.err, "out of range\n"));
    cr_assert_eq(run.report->notes.count, 1);
    assert_says(run.report->notes.items[0].text, "popped more");
}

Test(header, a_filter_stays_with_its_origin_and_an_exclusion_with_the_process)
{
    user_build();
    cr_assert_str_eq(shimmed("./app filters").outcome.out, format("0 [%s (summary_print)]\n[]\n", at("summary")));
}

Test(header, exports_ten_frames_that_end_two_below_the_defining_one)
{
    user_build();
    cr_assert_str_eq(shimmed("./app exports").outcome.out, "-1 0\n");
    cr_assert_str_eq(must("jq -c '[.objects[] | [.name, .inputs, .contexts]]' objects.json"),
                     "[[\"a\",[],[]],[\"product\",[\"a\",\"b\"],[\"device = gpu:0\"]],"
                     "[\"deep \\\"one\\\"\\n\",[],[]]]\n");
    cr_assert_str_eq(must("jq -r '.files as $files | .objects[2].frames | length, .[8].function, .[9].function, "
                          "\"\\($files[.[7].file]):\\(.[7].line)\"' objects.json"),
                     format("10\nruntime_define\nobject_check\n%s/%s\n", getenv("PWD"), at("deep")));
}

// It takes so many to renew the deadline more often than the socket has room for replies.
Test(header, exports_very_many_objects)
{
    must("gcc -g -DOBJECTS=400000 -I$BUILD/include $PROGRAMS/frameworks/costs.c -o costs && "
         "FAULTLINE_DEADLINE=60 LD_PRELOAD=$SHIM ./costs objects all.json");
    cr_assert_str_eq(must("grep -c '^{\"type\"' all.json"), "400000\n");
}

Test(header, many_threads_keep_their_own_scopes)
{
    user_build();
    struct shimmed_run run = shimmed("./app threads");
    cr_assert_eq(run.outcome.status, 0, "%s", run.outcome.err);
    cr_assert_str_eq(must("jq '[.objects[] | select(.name == .scope)] | length' objects.json"), "32\n");
}

Test(header, works_across_fork_beside_a_frameworks_own_fork_handlers)
{
    user_build();
    struct shimmed_run run = shimmed("./app forks");
    cr_assert_eq(run.outcome.status, 0);
    assert_says(run.outcome.out, "child node late (defined at user.c:");
}

Test(header, a_captured_stack_is_the_one_that_backtrace_gives)
{
    const char *builds[] = {"gcc -O0", "gcc -O2", "gcc -Os -no-pie", "clang -O2", "clang -O2 -fno-omit-frame-pointer"};
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        must("%s -pthread -I$ROOT $PROGRAMS/frameworks/capture.c -o app", builds[i]);
        cr_assert_str_eq(shimmed("./app").outcome.out, "400\n", "%s", builds[i]);
    }
}
