// Whether a report suggests `faultline why`, which it does only where that has a question to ask.
#include "core/base/text.h"
#include "core/diagnose/diagnose.h"
#include "core/privacy/names.h"
#include "core/report/rerun.h"
#include "core/trace/watchpoints.h"
#include "preload/wire/notices.h"

#include <stdlib.h>

// A guarded heap finds what has damaged the allocator's own words, and tells which of an address's owners was meant.
static bool heap_has_question(const struct report *report)
{
    const struct observations *seen = &report->seen;
    bool is_settled = seen->freed_pointer.is_foreign ||
                      (seen->block.where && !seen->block.is_reused && !report_has_fact(report, FACT_HEAP_DAMAGED));
    return seen->block.is_reused || (report->kind == KIND_HEAP_CORRUPTION && !is_settled);
}

bool command_may_be_shown(const struct strings *command, const struct settings *settings)
{
    for (size_t i = 1; i < command->count; i++)
        if (name_secrecy(command->items[i], &settings->secrets) || text_contains(command->items[i], "@"))
            return false;
    return settings->values;
}

void diagnose_next_step(struct report *report, const struct settings *settings)
{
    const struct seen_word *word = &report->seen.word;
    bool has_unplaced_write = report->seen.guard.stop != GUARD_AT_ACCESS;
    bool has_question = word->can_rerun && (has_unplaced_write || heap_has_question(report) ||
                                            (word->is_watchable && !watching_is_ruled_out()));
    struct strings command = has_question ? rerun_command(report->arena, report) : (struct strings){0};
    if (!command.count)
        return;
    report->why =
        why_command(report->arena, &command, !report->hides_values && command_may_be_shown(&command, settings));
    if (has_unplaced_write)
        report->why = arena_printf(report->arena, "faultline why --guard%s", text_after(report->why, "faultline why"));
    // Only under `faultline run` is it known where the command will be pasted.
    const char *start = report->process.start_directory, *typed_in = getenv(RUN_DIRECTORY_VARIABLE);
    if (start && typed_in && !text_equal(start, typed_in) && !text_ends(report->why, " COMMAND"))
        report->why = arena_printf(report->arena, "cd %s && %s", shell_quote(report->arena, start), report->why);
}
