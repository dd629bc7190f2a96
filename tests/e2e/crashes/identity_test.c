// Who a report is about: its host, release, tags, modules, name and command line.
#include "tests/support/harness.h"

#include <string.h>

SUITE(identity);

static void till_build(void)
{
    must("cp $PROGRAMS/export/till.c . && gcc -g till.c -o till");
}

Test(identity, labels_come_from_flags_variables_and_files)
{
    till_build();
    write_file("faultline.conf",
               "[options]\nrelease = from-file\nenvironment = test\ntag = team = tills\ntag = region=us\n");
    sh("FAULTLINE_TAG=region=eu:url=http://a:80/b faultline run --report-dir r --release 2.0 --tag note=a:b=c ./till");
    cr_assert_str_eq(
        must("jq -c '[.release, .environment, .tags]' r/*.json"),
        "[\"2.0\",\"test\",{\"team\":\"tills\",\"region\":\"eu\",\"url\":\"http://a:80/b\",\"note\":\"a:b=c\"}]\n");
    cr_assert_str_eq(must("jq -r .host r/*.json"), must("uname -n"));
    assert_says(sh("faultline run --tag 'a b=c' ./till").err, "--tag takes KEY=VALUE");
}

Test(identity, modules_hold_their_frames_with_any_linker)
{
    const char *builds[] = {"gcc", "gcc -no-pie", "clang -fuse-ld=lld", "gcc -fsanitize=address"};
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        must("%s -g -Wl,--build-id $PROGRAMS/export/till.c -o till", builds[i]);
        const struct report *report = shimmed("./till").report;
        cr_assert_not_null(report->host);
        cr_assert_geq(report->modules.count, 4);
        FOR_EACH (frame, report_frames(report)) {
            const struct report_module *module = report_module_of(report, frame);
            if (report->kind == KIND_SANITIZER) // its frames are as the sanitizer printed them
                continue;
            cr_assert(module && text_equal(module->path, frame->module) &&
                          text_equal(module->build_id, frame->build_id),
                      "%s", builds[i]);
            cr_assert_leq(frame->address - (module->start - module->linked_start + frame->offset), 1);
        }
    }
}

Test(identity, a_program_is_named_as_it_was_started)
{
    static const char *const cases[][2] = {
        {"./shop", "shop"},       {"'./my shop/front'", "front"},       {"-a 'shop: worker' ./till", "shop"},
        {"-a '' ./till", "till"}, {"-a /proc/self/exe ./till", "till"}, {"-l ./shop", "shop"}};
    till_build();
    must("ln -s till shop && mkdir 'my shop' && ln -s ../till 'my shop/front'");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_says(sh("LD_PRELOAD=$SHIM exec %s", cases[i][0]).err, format("faultline: %s (pid", cases[i][1]));
    assert_never_says(sh("faultline run --expect till ./shop").err, "1 failure");
    assert_never_says(sh("faultline run --expect shop ./shop").err, "1 failure");
}

Test(identity, a_masked_argument_is_nowhere_and_the_rerun_line_says_so)
{
    till_build();
    const char *text =
        sh("faultline run --report-dir r ./till --db postgres://me:s3cret-one@db/x --requirepass s3cret-two").err;
    assert_says(text, "./till --db 'postgres://me:<masked>@db/x' --requirepass '<masked>'  # fill in what is masked\n");
    assert_never_says(format("%s%s", text, must("cat r/*.json")), "s3cret");
    assert_never_says(sh("faultline run ./till --port 80").err, "masked");
    assert_says(sh("faultline run --secret none ./till --password open").err, "--password open\n");
}

Test(identity, copies_of_a_masked_argument_go_too)
{
    const char *words[] = {"--password=s3cr", "pg://me:s3cr@db",
                           "pg://a_user_whose_name_is_so_long_that_the_string_is_cut:s3cret-0123456789@db"};
    till_build();
    write_file("fail.c", "#include <err.h>\n#include <stdio.h>\nint main(int n, char **w) { if (!fopen(w[1], \"r\")) "
                         "err(1, \"no %s\", w[1]); }\n");
    must("gcc -g fail.c -o fail");
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        sh("rm -rf r; faultline run --errors --report-dir r sh -c './till %s; ./fail %s'", words[i], words[i]);
        cr_assert_eq(reports_in("r").count, 2);
        assert_never_says(must("cat r/*.json"), "s3c");
    }
}

Test(identity, a_copy_goes_though_it_is_escaped_or_cut)
{
    const char *passwords[] = {"s3c\"re\\t", "s3cret-0123456789-abcdefghijklmnopqrstuvwxyz"};
    write_file("app.c", "#include <stdio.h>\nint main(int n, char **w) {\nchar line[200], *copy = w[2];\n"
                        "sprintf(line, \"connecting to the primary database with %s\", copy);\n"
                        "return *(volatile char *)0 + *line + *copy; }\n");
    must("gcc -g app.c -o app");
    for (size_t i = 0; i < COUNT_OF(passwords); i++) {
        const char *text = shimmed("./app --password '%s'", passwords[i]).outcome.err;
        assert_says(text, "line = \"connecting to the primary database with <masked>\"");
        assert_never_says(text, "s3c");
    }
}

Test(identity, the_rerun_line_keeps_bytes_that_are_not_utf8)
{
    till_build();
    write_file("faultline", "#!/bin/bash\nshift 2; printf '%s|' \"${PWD##*/}\" \"$@\"\n");
    must("mkdir $'caf\\xe9' && chmod +x faultline");
    sh("cd caf* && faultline run --report-dir ../r ../till $'\\xff\\xfe' 'a\\xff' é");
    cr_assert_str_eq(must("line=$(faultline triage r | sed -n 's/^Rerun: //p'); PATH=$PWD:$PATH bash -c \"$line\""),
                     "caf\xe9|../till|\xff\xfe|a\\xff|é|");
}

Test(identity, triage_says_when_and_where_even_of_reports_that_were_only_counted)
{
    till_build();
    sh("export FAULTLINE_REPORT_DIR=r FAULTLINE_MAX_REPORTS=1; for run in a:1.9 b:1.9 a:1.10 c:1.10; do "
       "FAULTLINE_HOST=${run%%:*} FAULTLINE_RELEASE=${run#*:} faultline-exec ./till; done");
    must("sed -i -E 's/\"time\":\"[^\"]*\"/\"time\":\"2020-01-05T10:00:01Z\"/' r/*.json");
    must("sed -i -E 's/time\":\"[^\"]*\"/time\":\"2020-02-07T08:30:00Z\"/g' r/*.seen");
    const char *sentence = "first seen 2020-01-05 10:00, last 2020-02-07 08:30 UTC, on 3 hosts, in releases 1.9, 1.10";
    const char *formats[] = {"text", "markdown", "html", "junit", "github"};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        assert_says(sh("faultline triage --format %s r", formats[i]).out, sentence);
    cr_assert_str_eq(must("faultline triage --format json r | jq -c '.groups[] | [.count, .first_seen, .last_seen, "
                          ".hosts, .releases]'"),
                     "[4,\"2020-01-05T10:00:01Z\",\"2020-02-07T08:30:00Z\",3,[\"1.9\",\"1.10\"]]\n");
    assert_never_says(sh("faultline run ./till").err, "last seen");
}
