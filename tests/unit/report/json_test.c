#include "core/report/json.h"
#include "tests/support/harness.h"

#include <limits.h>

SUITE(report_json);

static int tid_after_saving(int tid)
{
    struct report *report = report_create(test_arena());
    report->kind = KIND_NULL_DEREFERENCE;
    report->fingerprint = "0123456789abcdef";
    report_thread(report)->tid = tid;
    struct buffer saved = buffer_in(test_arena());
    json_finish(report_to_json(report), JSON_COMPACT, &saved);
    struct error error;
    struct report *loaded = report_parse(test_arena(), saved.text, saved.length, &error);
    cr_assert_not_null(loaded, "%s", error.message);
    return report_thread(loaded)->tid;
}

Test(report_json, an_impossible_id_from_a_damaged_core_is_saved_as_unknown)
{
    cr_assert_eq(tid_after_saving(4121), 4121);
    cr_assert_eq(tid_after_saving(INT_MAX), 0);
    cr_assert_eq(tid_after_saving(INT_MIN), 0);
}
