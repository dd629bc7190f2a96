#include "core/commands/why/experiments.h"

// Each is tried at most once. After each, the first that applies comes next.
// clang-format off
static const struct {
    bool (*applies)(const struct inquiry *inquiry);
    void (*run)(struct inquiry *inquiry);
} experiments[] = {
    {padding_applies,      padding_guard},
    {history_applies,      history_repeat},
    {suspects_apply,       suspects_guard},
    {heap_sweep_applies,   whole_heap_guard},
    {whole_heap_applies,   block_starts_guard},
    {plain_repeat_applies, plain_repeat},
    {locating_applies,     word_address_seek},
    {watch_applies,        word_watch},
};
// clang-format on

void experiments_run(struct inquiry *inquiry)
{
    bool is_tried[COUNT_OF(experiments)] = {0};
    for (size_t next = 0; next < COUNT_OF(experiments) && !inquiry->is_interrupted;) {
        if (is_tried[next] || !experiments[next].applies(inquiry)) {
            next++;
            continue;
        }
        is_tried[next] = true;
        experiments[next].run(inquiry);
        next = 0;
    }
    if (inquiry->memory_error)
        memory_error_tell(inquiry);
    else if (inquiry->is_interrupted && !inquiry->is_answered)
        report_note(inquiry->crash, "The store was not found: %s.", rerun_failure_reason(TRACE_INTERRUPTED));
}
