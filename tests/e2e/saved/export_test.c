// faultline export, against the services' own parsers.
#include "tests/support/harness.h"

#include <string.h>

SUITE(export);

#define SENTRY_BIN "$ROOT/.deps/sentry/node_modules/.bin"
#define RECIPE "PATH=$PATH:" SENTRY_BIN " python3 $PROGRAMS/export/recipe.py $ROOT/docs/reference/export.md"
#define OTLP_PYTHON "$ROOT/.deps/otlp/bin/python"

static const struct report *till_crash(void)
{
    must("cp $PROGRAMS/export/till.c . && gcc -g till.c -o till");
    return shimmed("FAULTLINE_RELEASE=till@1.2 FAULTLINE_ENVIRONMENT=staging FAULTLINE_TAG=region=eu ./till --password "
                   "hunter2")
        .report;
}

// Reports of each sort: what the first release wrote, a log's, a stripped program's, and one with any bytes in it.
static void others_add(const char *folder)
{
    must("mkdir -p %s && cp $PROGRAMS/released/schema-1/reports/* %s && strip till -o stripped", folder, folder);
    must("cat $PROGRAMS/logs/captured/*.log | faultline annotate --report-dir %s", folder);
    sh("export FAULTLINE_REPORT_DIR=%s; faultline-exec ./stripped; FAULTLINE_RELEASE=$'a/b\\n\\xff' faultline-exec "
       "./till $'\\xff\\e\"'",
       folder);
}

static void assert_query(const char *file, const char *query, const char *wanted)
{
    cr_assert_str_eq(text_trim(test_arena(), must("jq -rc '%s' %s", query, file)), wanted, "%s gives %s", query,
                     must("jq -c '%s' %s", query, file));
}

static void sentry_require(void)
{
    fetched_tool_require("npm", "Sentry's CLI", "test -e " SENTRY_BIN "/sentry");
}

static void trouble_check(const char *service, const char *trouble)
{
    till_crash();
    sh("FAULTLINE_REPORT_DIR=reports faultline-exec ./till; echo '{' >reports/0-cut.json");
    struct outcome outcome = sh(RECIPE " %s %s >arrived", service, trouble);
    cr_assert_eq(outcome.status, 1, "the unit must not look healthy: %s", outcome.err);
    cr_assert_str_eq(must("wc -l <arrived"), "1\n", "%s", outcome.err);
    // With only the unreadable report left, the file that is waiting still goes.
    cr_assert_str_eq(
        must("find reports -type f ! -name 0-cut.json -delete; " RECIPE " %s | wc -l; " RECIPE " %s", service, service),
        "1\n");
}

Test(export, the_sentry_recipe_gets_past_a_refusal)
{
    sentry_require();
    trouble_check("sentry", "refuse");
}

Test(export, the_sentry_recipe_gets_past_a_stall)
{
    sentry_require();
    trouble_check("sentry", "stall");
}

Test(export, the_collector_s_recipe_gets_past_a_refusal)
{
    trouble_check("otlp", "refuse");
}

Test(export, the_collector_s_recipe_gets_past_a_stall)
{
    trouble_check("otlp", "stall");
}

Test(export, sentrys_scrubber_leaves_the_printed_report)
{
    write_file("auth.c", "int *volatile token;\nint main(void) { return *token; }\n");
    must("gcc -g auth.c -o app; faultline run --report-dir r ./app; faultline export --format sentry --output out r");
    // Of the default rules, this one erases a whole string. It applies everywhere but in the message.
    must("tail -n 1 out/* | jq '.logentry as $kept | walk(if type == \"string\" and test(\"auth|token\"; \"i\") then "
         "\"[Filtered]\" else . end) | .logentry = $kept' >event");
    assert_says(must("jq -r .logentry.formatted event"), "auth.c:2:25: in main: token is NULL\n");
    assert_says(must("jq -r '.extra.report[]' event"), "Your code, innermost first:\n");
}

Test(export, two_otlp_files_differ_in_their_first_thousand_bytes)
{
    till_crash();
    must("jq -c '.tags.long = \"x\" * 2000' reports/*.json >a.json; cp a.json b.json");
    must("faultline export --format otlp --output out a.json b.json");
    cr_assert_eq(sh("cmp -n 1000 out/*").status, 1);
}

Test(export, sentrys_client_parses_and_posts_the_envelopes)
{
    sentry_require();
    const struct report *report = till_crash();
    must(RECIPE " sentry >event");
    assert_query("event", "[.fingerprint[], .level, .release, .environment, .server_name, .tags.region] | join(\" \")",
                 format("%s fatal till@1.2 staging %s eu", report->fingerprint, report->host));
    assert_query("event", ".exception.values[] | [.type, .value, .mechanism.handled, .mechanism.meta.signal.number]",
                 "[\"null pointer read\",\"who is NULL\",false,11]");
    assert_query("event", "[.exception.values[0].stacktrace.frames[] | select(.in_app) | .function]",
                 "[\"main\",\"discount_of\"]");
    assert_query("event", ".exception.values[0].stacktrace.frames[-1] | [.filename, .lineno, .context_line, .vars.who]",
                 format("[\"till.c\",%d,\"    return who->discount + *word; // mark: read\",\"NULL\"]",
                        line_of("till.c", "mark: read")));
    assert_says(must("jq -r '.contexts.faultline.trail[-1]' event"),
                format("till.c:%d  in main  struct customer *buyer = find_customer", line_of("till.c", "mark: find")));
    assert_query("event", ".debug_meta.images[] | select(.name | endswith(\"/till\")) | .code_id",
                 report->culprit->build_id);
    assert_never_says(read_file("event"), "hunter2");

    others_add("others");
    must("cp others/* reports && " RECIPE " sentry >events");
    cr_assert_str_eq(must("jq -r '.fingerprint[0]' events | sort"), must("jq -r .fingerprint others/*.json | sort"));
    cr_assert_str_eq(must("jq -r .event_id events | sort -u | grep -c '^.\\{12\\}4...[89ab]'"),
                     must("ls others/*.json | wc -l"));
    assert_query("events", ".release // empty", "a-b--xff");
}

Test(export, opentelemetrys_definitions_parse_the_records)
{
    fetched_tool_require("micromamba", "opentelemetry-proto", "test -e " OTLP_PYTHON);
    const struct report *report = till_crash();
    must("faultline export --format otlp --program-text --output out reports && " OTLP_PYTHON
         " $PROGRAMS/export/otlp_parse.py out/* >record");
    assert_query("record",
                 "[.[\"service.name\", \"service.version\", \"deployment.environment.name\", \"host.name\", "
                 "\"region\"]] | join(\" \")",
                 format("till till@1.2 staging %s eu", report->host));
    assert_query("record",
                 "[.[\"faultline.fingerprint\", \"exception.message\", \"code.function.name\", \"code.line.number\", "
                 "\"severity\", \"time\"]]",
                 format("[\"%s\",\"who is NULL\",\"discount_of\",%d,21,%ld]", report->fingerprint,
                        line_of("till.c", "mark: read"), (long)time_parse(report->time)));
    assert_query("record", "[.\"faultline.frames\"[] | select(.user) | .function]", "[\"discount_of\",\"main\"]");
    assert_query(
        "record",
        "[.\"faultline.values\"[0].text, .\"faultline.trail\"[-1].function, (.\"faultline.source\".lines | length)]",
        "[\"NULL\",\"find_customer\",5]");
    cr_assert_str_eq(must("jq -j .body record"), must("faultline show reports/*.json"));

    others_add("others");
    must("faultline export --format otlp --output more others && " OTLP_PYTHON
         " $PROGRAMS/export/otlp_parse.py more/* >records");
    cr_assert_str_eq(must("jq -r '.\"faultline.fingerprint\"' records | sort"),
                     must("jq -r .fingerprint others/*.json | sort"));
}

Test(export, sentry_can_resolve_what_has_no_line_and_leaves_the_rest)
{
    const struct report *live = till_crash();
    must("gcc -g -no-pie -Wl,--build-id=0x000102030405060708090a0b0c0d0e0f10111213 till.c -o full && strip full -o "
         "till && mkdir debug && cp full debug");
    const struct report *stripped = shimmed("./till").report;
    must("faultline export --format sentry --output bare reports && faultline export --format sentry --output resolved "
         "--debug-dir debug reports");
    must("tail -n 1 bare/* >bare.json && tail -n 1 resolved/* >resolved.json");
    assert_query("bare.json", ".debug_meta.images[0] | [.id, .image_addr, .image_vmaddr]",
                 "[\"03020100-0504-0706-0809-0a0b0c0d0e0f\",\"0x400000\",\"0x400000\"]");
    assert_query("bare.json", ".exception.values[0].stacktrace.frames[-1].instruction_addr",
                 format("%#lx", (unsigned long)stripped->culprit->address));
    assert_query("resolved.json",
                 "[.fingerprint[0], (.exception.values[0].stacktrace.frames[-1] | .function, .instruction_addr)]",
                 format("[\"%s\",\"discount_of\",null]", live->fingerprint));
}

Test(export, a_second_run_writes_only_what_is_new_and_deletes_nothing)
{
    till_crash();
    assert_says(must("faultline export --format otlp --output reports/out reports"),
                "1 report exported, 0 there already");
    must("truncate -s 0 reports/out/*; cp -r reports copy; cp reports/*.json first");
    sh("export FAULTLINE_REPORT_DIR=reports; faultline-exec ./till; FAULTLINE_EXPECT=till faultline-exec ./till");
    struct outcome outcome = sh("faultline export --format otlp --output reports/out reports copy");
    cr_assert(outcome.status == 0 && !*outcome.err, "%s", outcome.err);
    assert_says(outcome.out, "1 report exported, 2 there already, 1 left out as no failure");
    cr_assert_str_eq(
        must("find reports/out -type f -size 0 | wc -l; ls -A reports/out | wc -l; ls reports/*.json | wc -l"),
        "1\n2\n3\n");

    must("mkdir a b && cp first a/crash.json && jq '.process.pid = 1' first >b/crash.json");
    assert_says(must("faultline export --format sentry --output named a b"), "2 reports exported");
    assert_says(must("faultline export --format sentry --output named a b"), "0 reports exported, 2 there already");
}

Test(export, two_runs_at_once_write_each_file_once)
{
    sh("cp $PROGRAMS/export/till.c . && gcc -g till.c -o till && faultline run --report-dir one ./till");
    must("mkdir many; for i in $(seq 300); do ln one/*.json many/$i.json; done");
    cr_assert_str_eq(
        must("for run in 1 2; do faultline export --format otlp --output out many & done | sort"),
        "faultline: 0 reports exported, 300 there already\nfaultline: 300 reports exported, 0 there already\n");
}

Test(export, a_report_that_was_saved_unmasked_is_masked)
{
    till_crash();
    must("jq '.process.argv[2] = \"hunter2\" | del(.process.argv_masked)' reports/*.json >old.json");
    must("for f in sentry otlp; do faultline export --format $f --program-text --output out old.json; done");
    assert_never_says(must("cat out/*"), "hunter2");
}

Test(export, a_large_report_is_cut_to_the_services_limit_and_keeps_its_culprit)
{
    till_crash();
    must("jq -c '.threads += [limit(3000; repeat(.threads[0] | .crashed = false))] | .process.argv += [\"x\" * "
         "2000000]' reports/*.json >large.json");
    must("for f in sentry otlp; do faultline export --format $f --program-text --output out large.json; done");
    cr_assert_str_eq(
        must("find out -type f -size -900k | xargs grep -l 'were left out' | xargs grep -l 'mark: read' | wc -l"),
        "2\n");
}

Test(export, a_wrong_call_or_file_gets_one_line)
{
    till_crash();
    write_file("bad/cut.json", "{\"schema\":1,");
    const char *calls[] = {"reports",
                           "--format sentry reports",
                           "--format junit --output out reports",
                           "--format otlp --output out missing",
                           "--format otlp --output till.c reports",
                           "--format otlp --output /proc reports",
                           "--format otlp --output out bad"};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        struct outcome outcome = sh("faultline export %s", calls[i]);
        cr_assert(outcome.status == 2 && strchr(outcome.err, '\n') && !strchr(outcome.err, '\n')[1], "%s: %s", calls[i],
                  outcome.err);
    }
    assert_says(
        must("FAULTLINE_FORMAT=junit FAULTLINE_OUTPUT=x faultline export --format otlp --output out bad reports 2>&1"),
        "skipped bad/cut.json: is cut short");
    cr_assert_eq(sh("faultline triage --format sentry reports").status, 2);
}
