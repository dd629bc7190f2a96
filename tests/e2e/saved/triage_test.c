// faultline triage: merging, bad files, known lists and each format.
#include "tests/support/harness.h"

#include <string.h>
#include <unistd.h>

SUITE(triage);

// Three reports of two causes, in the folders one/ and two/.
static void shards_make(void)
{
    write_file("src/app.c", "#include <stdlib.h>\nint *volatile nowhere;\nint main(int count, char **words)\n{\n"
                            "    if (*words[1] == 'q')\n        abort();\n    return *nowhere;\n}\n");
    must("gcc -g src/app.c -o app; faultline run --report-dir one sh -c './app first; ./app quit'; "
         "faultline run --report-dir two ./app second; true");
}

Test(triage, shards_merge_by_naming_or_by_copying)
{
    shards_make();
    must("mkdir -p all/deep && cp -p one/* all && cp -p two/* all/deep");
    const char *places[] = {"one two", "all", "one/*.json two/"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        struct outcome outcome = sh("faultline triage %s", places[i]);
        cr_assert_eq(outcome.status, 1);
        assert_says(outcome.out, "faultline: 3 crashes, 2 causes\n2x src/app.c:7 nowhere is NULL: first, second\n");
    }
    cr_assert_str_eq(must("mkdir none; faultline triage none"), "faultline: 0 crashes, 0 causes\n");
    cr_assert_eq(sh("faultline triage missing").status, 2);
}

Test(triage, a_count_beside_damaged_reports_is_no_clean_result)
{
    shards_make();
    must("mkdir bad && head -c 40 two/*.json >bad/cut.json && echo 3 >bad/0123456789abcdef-1.count");
    cr_assert_eq(sh("faultline triage bad").status, 2);
    cr_assert_eq(sh("faultline export --format otlp --output out bad").status, 2);
}

Test(triage, a_huge_line_number_does_not_lose_the_report)
{
    write_file("far.c", "int *volatile nowhere;\nint main(void)\n{\n#line 2000000000\n    return *nowhere;\n}\n");
    must("gcc -g far.c -o far; faultline run --report-dir saved ./far; true");
    struct outcome outcome = sh("faultline triage saved");
    assert_says(outcome.out, "1 crash, 1 cause\n1x far.c nowhere is NULL");
    assert_says(sh("faultline triage --format github saved").out, "file=far.c,line=1,");
}

Test(triage, junit_does_not_call_a_death_without_a_report_clean)
{
    sh("faultline run --format junit --output killed.xml -- sh -c 'kill -9 $$'");
    assert_says(read_file("killed.xml"), "tests=\"1\" failures=\"0\" errors=\"1\"");
    assert_says(read_file("killed.xml"), "<error message=\"sh died of SIGKILL with no report: ");
    assert_never_says(read_file("killed.xml"), "no crashes");
    assert_says(must("faultline run --format junit -- true"), "name=\"no crashes\"");
}

Test(triage, bad_files_are_named_and_skipped)
{
    shards_make();
    must("mkdir bad && cd bad && good=$(ls ../two/*.json) && head -c -40 $good >cut.json && : >empty.json && "
         "echo '{\"name\": 1}' >foreign.json && sed 's/\"schema\":1/\"schema\":2/' $good >newer.json && "
         "mkfifo pipe.json && ln -s nowhere link.json && echo x >0123456789abcdef-1.count");
    struct outcome outcome = sh("faultline triage one two bad");
    assert_says(outcome.out, "3 crashes, 2 causes");
    const char *complaints[] = {"cut.json: is cut short",
                                "empty.json",
                                "foreign.json: is not a Faultline report",
                                "newer.json: has schema 2",
                                "pipe.json",
                                "link.json",
                                "-1.count"};
    for (size_t i = 0; i < COUNT_OF(complaints); i++)
        assert_says(outcome.err, complaints[i]);
    cr_assert_eq(sh("faultline triage bad").status, 2);
}

Test(triage, a_known_list_leaves_only_new_causes_failing)
{
    shards_make();
    must("faultline triage two --write-known known && echo '# mine' >>known && faultline triage two --known known");
    assert_says(read_file("known"), "  src/app.c:7 nowhere is NULL\n");
    struct outcome outcome = sh("faultline triage one two --known known");
    cr_assert_eq(outcome.status, 1);
    assert_says(outcome.out, "2 causes (1 known)\n1x src/app.c:6");
    must("faultline triage one --write-known known && faultline triage one two --known known");
    cr_assert_str_eq(must("grep -c -e app.c -e mine known"), "3\n");
    must("{ printf '\\xef\\xbb\\xbf'; sed 's/$/\\r/' known | tr a-f A-F; } >dos; faultline triage one --known dos");
    outcome = sh("echo 12345 >>known; faultline triage one --known known");
    cr_assert_eq(outcome.status, 2);
    assert_says(outcome.err, "known:5: expected a fingerprint");
}

Test(triage, progress_shows_only_on_a_terminal)
{
    shards_make();
    must("mkdir many; yes \"$(cat two/*.json)\" | head -1000 | split -l1 -a3 --additional-suffix=.json - many/");
    assert_says(sh("script -qc 'faultline triage many' /dev/null").out, "\rfaultline: 1,000 reports, 1 cause");
    cr_assert_str_empty(sh("faultline triage many").err);
}

Test(triage, json_junit_and_sarif_hold_what_their_readers_need)
{
    shards_make();
    must("faultline triage two --write-known known");
    sh("for f in json junit sarif; do faultline triage one two --known known --format $f --output $f; done");
    cr_assert_str_eq(must("jq -c '[.schema, (.groups[] | [.kind, .count, .culprit.line, .tests, .known])]' json"),
                     "[1,[\"abort\",1,6,[\"quit\"],false],[\"null-dereference\",2,7,[\"first\",\"second\"],true]]\n");
    must("xmllint --xpath '/testsuites/testsuite[@name][@tests=2][@failures=1][@errors=0][testcase/skipped]"
         "/testcase[@classname][@name]/failure[contains(@message, \"src/app.c:6\")][contains(., \"HERE\")]' junit");
    must("jq -e '.version == \"2.1.0\" and .\"$schema\" and ([.. | select(. == \"\")] == []) and (.runs[0] | "
         "(.tool.driver | .name and all(.rules[]; .id and .shortDescription.text and .fullDescription.text and "
         ".help.text)) and (.results | length == 2 and all(.message.text and .partialFingerprints and .codeFlows and "
         "(.locations[0].physicalLocation | .artifactLocation.uri == \"src/app.c\" and "
         "(.region | .startLine and .startColumn and .endLine and .endColumn)))))' sarif");
}

static const char *page_load(const char *query)
{
    return must("timeout -s KILL 100 chromium --headless --disable-gpu --disable-quic --no-first-run "
                "--disable-background-networking --disable-component-update --disable-sync %s "
                "--user-data-dir=$PWD/profile --dump-dom \"file://$PWD/page.html%s\" 2>/dev/null",
                geteuid() == 0 ? "--no-sandbox" : "", query);
}

#define HOSTILE                                                                                                        \
    "::error::a\n ::stop-commands::b\r::warning::c ##[error]d %0A <img src=x onerror=\"document.title='run'\"> "       \
    "</pre>]]>&x; \033[2J\xff\xef\xbf\xbe [l](http://x) www.x.test | ```\n```\n$(touch run) `touch run` '; touch run"

// The text is an argument, a test's name, a message, and part of a folder's name and of a source line.
static void hostile_crash(void)
{
    write_file("text", HOSTILE);
    write_file("::a,<b>'$(touch run)/app.cpp",
               "#include <cstdio>\n#include <stdexcept>\nint main(int, char **words)\n{\n"
               "    std::fputs(words[1], stdout), std::fflush(stdout);\n"
               "    throw std::runtime_error(words[1]); // <img src=x> ##[error] ```\n}\n");
    must("text=$(cat text); cd ::*; g++ -g app.cpp -o app; "
         "PYTEST_CURRENT_TEST=$text faultline run --report-dir ../r ./app \"$text\"; true");
}

Test(triage, the_programs_text_stays_text_in_every_format)
{
    hostile_crash();
    const char *formats[] = {"text", "json", "junit", "sarif", "github", "markdown", "html"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *name = formats[i];
        const char *text = sh("faultline triage r --format %s | tee out.%s", name, name).out;
        assert_says(text, "stop-commands");
        assert_never_says(text, "##[");
        cr_assert_null(strpbrk(text, "\033\r\xff"), "%s", name);
        cr_assert_str_eq(sh("grep -c '^\\s*::' out.%s", name).out, text_equal(name, "github") ? "1\n" : "0\n", "%s",
                         name);
    }
    must("jq . out.json out.sarif");
    cr_assert_str_eq(must("xmllint --xpath 'count(//*)' out.junit"), "4\n");
    must("[ $(wc -l <out.github) = 1 ] && grep '^::error file=%%3A%%3Aa%%2C[^:,]*,line=6,col=[0-9]*,title=[^:,]*::1x' "
         "out.github | grep %%250A");
    assert_never_says(read_file("out.html"), "<img");
    const char *prose = must("sed '/^````text$/,/^````$/d' out.markdown");
    const char *marks[] = {"<", "](", "www.", " | `", "HERE"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        assert_never_says(prose, marks[i]);
}

Test(triage, the_rerun_line_is_only_the_command)
{
    hostile_crash();
    must("faultline triage r | sed -n 's/^Rerun: //p' >rerun");
    assert_says(sh("bash rerun").out, "::error::a\n ::stop-commands::b\r::warning::c ##[error]d");
    assert_says(sh("bash rerun").out, "\n$(touch run) `touch run` '; touch run");
    cr_assert_str_empty(sh("sh rerun >/dev/null; find . -name run").out);
}

Test(triage, the_page_searches_and_unfolds_in_a_browser)
{
    shards_make();
    hostile_crash();
    sh("faultline triage one two r --format html --output page.html");
    // The probe acts as a reader would, and leaves what it saw in the title.
    must("cat >>page.html <<'END'\n<script>\n"
         "const shown = query => [...document.querySelectorAll(query)].filter(node => node.checkVisibility());\n"
         "const seen = [shown('.count').map(node => node.textContent).join(''), document.images.length];\n"
         "for (const words of ['QUIT abort', 'zebra', '']) {\n"
         "  search.value = words; search.dispatchEvent(new Event('input'));\n"
         "  seen.push(shown('.cause').length + '/' + shown('#nothing').length);\n}\n"
         "seen.push(shown('.hidden-frames div').length);\n"
         "shown('.hidden-frames summary')[0].click();\n"
         "seen.push(shown('.hidden-frames div').length > 0);\n"
         "document.title = seen.join(' ');\n</script>\nEND");
    assert_says(page_load(""), "<title>2×1×1× 0 1/0 0/1 3/0 0 true</title>");
}

Test(triage, a_clean_run_has_a_passing_case_for_jenkins)
{
    must("faultline run --format junit --output junit true");
    cr_assert_str_eq(must("xmllint --xpath 'count(//testsuite[@tests=1][@failures=0]/testcase[not(*)])' junit"), "1\n");
    write_file("bad/cut.json", "{");
    assert_never_says(sh("faultline triage --format junit bad").out, "<testcase");
}

Test(triage, github_is_told_where_the_causes_are_that_it_does_not_show)
{
    shards_make();
    must("mkdir many; for i in $(seq 10 22); do jq \".fingerprint = \\\"00000000000000$i\\\"\" two/*.json "
         ">many/$i.json; done");
    const char *text = sh("faultline triage --format github many").out;
    assert_says(text, "\n::warning title=3 more causes::");
    assert_says(text, "All 13 causes are in this step's log");
    assert_never_says(sh("faultline triage --format github many/1*").out, "::warning");
}
