// What users made with a release keeps working. The files in schema-1 were written by commit 7dd70d9, those in
// exports-1 by ffae165, and none of them ever changes.
#include "tests/support/harness.h"

#include <jansson.h>

#define RELEASED "$PROGRAMS/released"
#define STORED RELEASED "/schema-1"
#define EXPORTS RELEASED "/exports-1"

SUITE(released);

static json_t *json_parse(const char *text)
{
    json_t *json = json_loads(text, 0, NULL);
    cr_assert_not_null(json, "not JSON: %s", text);
    return json;
}

// Fields may have been added since, but none may be lost or changed.
static void assert_holds(json_t *now, json_t *released, const char *path)
{
    const char *key;
    size_t index;
    json_t *part;
    if (json_is_object(released)) {
        json_object_foreach(released, key, part)
            assert_holds(json_object_get(now, key), part, format("%s.%s", path, key));
    } else if (json_is_array(released)) {
        cr_assert_eq(json_array_size(now), json_array_size(released), "%s", path);
        json_array_foreach (released, index, part)
            assert_holds(json_array_get(now, index), part, format("%s[%zu]", path, index));
    } else {
        cr_assert(json_equal(now, released), "%s", path);
    }
}

static void assert_output_holds(const char *output, const char *stored_path)
{
    json_t *now = json_parse(output), *released = json_parse(must("cat %s", stored_path));
    assert_holds(now, released, stored_path);
    json_decref(now);
    json_decref(released);
}

Test(released, reports_open_whole)
{
    struct strings paths =
        strings_split(test_arena(), text_trim(test_arena(), must("ls " RELEASED "/*/reports/*.json")), '\n');
    cr_assert_eq(paths.count, 9);
    FOR_EACH (path, &paths)
        assert_output_holds(must("faultline show --format json %s", *path), *path);
}

Test(released, triage_groups_them_as_it_did)
{
    assert_output_holds(sh("faultline triage --format json " STORED "/reports").out, STORED "/triage.json");
    cr_assert_eq(sh("faultline triage --known " STORED "/known.txt " STORED "/reports").status, 0);
    assert_output_holds(sh("faultline triage --format json --known " EXPORTS "/known.txt " EXPORTS "/reports").out,
                        EXPORTS "/triage.json");
    cr_assert_eq(sh("faultline triage --known " EXPORTS "/known.txt " EXPORTS "/reports").status, 0);
}

Test(released, an_export_folder_still_says_what_was_sent)
{
    assert_says(
        must("cp -r " EXPORTS "/outbox . && faultline export --format sentry --output outbox " EXPORTS "/reports"),
        "0 reports exported, 3 there already");
    must("diff -r outbox " EXPORTS "/outbox");
}

// They have a URL's password, and its first bytes as numbers, in many variables.
Test(released, an_export_of_their_reports_has_neither_text_nor_secret)
{
    assert_says(must("cat " EXPORTS "/reports/*.json"), "app:hunter2");
    const char *plain = must("faultline export --format otlp --output a " EXPORTS "/reports; cat a/*");
    const char *with_text =
        must("faultline export --format otlp --program-text --output b " EXPORTS "/reports; cat b/*");
    assert_says(with_text, "pg://app:<masked>@lisbon");
    assert_never_says(with_text, "hunter2");
    assert_says(plain, "cannot use pg://app:<masked>@lisbon");
    assert_says(plain, "attempts = 4711");
    assert_never_says(text_replace(test_arena(), plain, "cannot use pg://app:<masked>@lisbon", ""), "lisbon");
    assert_never_says(plain, "112 'p', 103");
    assert_never_says(plain, "112, 103");
}

Test(released, a_known_list_knows_the_same_failures_today)
{
    must("cp " RELEASED "/shop.cpp . && g++ -g shop.cpp -o shop -pthread");
    const char *ways[] = {"null", "assert", "throw", "hang"};
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        sh("faultline run --report-dir today --timeout %d ./shop %s", text_equal(ways[i], "hang") ? 1 : 60, ways[i]);
    struct reports reports = reports_in("today");
    cr_assert_eq(reports.count, COUNT_OF(ways));
    FOR_EACH (report, &reports)
        assert_says(must("cat " STORED "/known.txt"), (*report)->fingerprint);
}

Test(released, config_files_mean_what_they_did)
{
    must("cp " RELEASED "/shop.cpp . && g++ -g shop.cpp -o shop -pthread");
    const char *paths[] = {RELEASED "/shop.conf", STORED "/printed.conf"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const struct report *report = shimmed("FAULTLINE_CONFIG=%s ./shop null", paths[i]).report;
        cr_assert(strings_contain(&report->hints, "Give the order its prices first."), "%s", paths[i]);
        cr_assert_eq(report->source->lines.count, 3);
        FOR_EACH (note, &report->notes) // a mistake in the file would be one
            assert_says(note->text, "To see what is masked");
    }
}

Test(released, a_client_of_the_header_gets_the_same_answers)
{
    must("cp " RELEASED "/client.c " STORED "/faultline.h . && gcc -g -I. client.c -o client");
    struct shimmed_run run = shimmed("./client");
    cr_assert_str_eq(run.outcome.out, must("cat " STORED "/client.out"));
    assert_says(must("cat " STORED "/known.txt"), run.report->fingerprint);
    // Which of libc's frames have names depends on the system.
    const char *users_part = "sed 's/\"frames\":.*\"line\":26/26/; /\"files\"/d'";
    cr_assert_str_eq(must("%s objects.json", users_part), must("%s " STORED "/objects.json", users_part));
}
