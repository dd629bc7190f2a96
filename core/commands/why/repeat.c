// The first run was as the user's own. A watchpoint needs the addresses of a run with no randomisation, and a guarded
// heap the suspects that the heap history names. That history may hide the crash, or its value's name.
#include "core/base/text.h"
#include "core/commands/why/experiments.h"

static bool is_as_telling(const struct report *again, const struct report *crash)
{
    return (again->word || !crash->word) && (again->expression || !crash->expression);
}

static void repeat(struct inquiry *inquiry, const struct rerun *rerun)
{
    struct report *crash = inquiry->crash;
    struct rerun_result result = inquiry_rerun(inquiry, crash->arena, rerun);
    inquiry->loss = result.ending == TRACE_FINISHED ? rerun_difference(crash, &result.reports)
                                                    : rerun_failure_reason(result.ending);
    FOR_EACH (again, &result.reports) {
        if (inquiry->loss || !text_equal((*again)->fingerprint, crash->fingerprint))
            continue;
        (*again)->clues = (*again)->clues ? (*again)->clues : crash->clues;
        crash->clues = (*again)->clues;
        if (!is_as_telling(*again, crash) && rerun->placement)
            continue;
        *crash = **again;
        inquiry->is_repeated = true;
        inquiry->has_history = rerun->placement;
        return;
    }
}

bool is_settled_bad_free(const struct report *crash)
{
    bool is_bad_free = report_has_fact(crash, FACT_DOUBLE_FREE) || report_has_fact(crash, FACT_INVALID_FREE);
    return is_bad_free && !crash->word && !report_origin(crash, ROLE_LAST_ALLOCATED);
}

bool history_applies(const struct inquiry *inquiry)
{
    const struct report *crash = inquiry->crash;
    return !inquiry->is_answered && (may_come_from_heap(crash) || !watching_obstacle(inquiry));
}

void history_repeat(struct inquiry *inquiry)
{
    repeat(inquiry, &(struct rerun){"with the heap's history", .placement = WIRE_PLACE_NOWHERE});
    const struct report *crash = inquiry->crash;
    inquiry->is_answered = report_has_fact(crash, FACT_INVALID_FREE) && is_settled_bad_free(crash);
}

bool plain_repeat_applies(const struct inquiry *inquiry)
{
    return !inquiry->is_answered && !inquiry->is_repeated && inquiry->crash->word && !watching_obstacle(inquiry);
}

void plain_repeat(struct inquiry *inquiry)
{
    repeat(inquiry, &(struct rerun){.purpose = "at fixed addresses"});
}
