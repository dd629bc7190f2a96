// Whether a report suggests `faultline why`, which it does only where that has a question to ask.
#include "core/base/text.h"
#include "core/diagnose/diagnose.h"
#include "core/privacy/names.h"
#include "core/report/rerun.h"
#include "core/trace/watchpoints.h"
#include "preload/wire/notices.h"

#include <stdlib.h>

// With the heap history, `why` tells a bad free from an overflow, and watches the header that the latter has reached.
static bool is_about_one_block(const struct report *report)
{
    enum failed_check check = report->seen.abort.check;
    bool is_open = !report->seen.block.where && !report->seen.freed_pointer.is_foreign;
    return is_open && (check == CHECK_FREED_TWICE_OR_NEXT_HEADER || check == CHECK_POINTER_OR_HEADER ||
                       check == CHECK_NEXT_HEADER || report->seen.freed_pointer.has_wild_header);
}

// Arguments are left out where they may hold a secret, as a report goes into logs.
static bool may_show_arguments(const struct report *report, const struct strings *command,
                               const struct settings *settings)
{
    for (size_t i = 1; i < command->count; i++)
        if (name_secrecy(command->items[i], &settings->secrets) || text_contains(command->items[i], "@"))
            return false;
    return !report->hides_values;
}

void diagnose_next_step(struct report *report, const struct settings *settings)
{
    const struct seen_word *word = &report->seen.word;
    bool has_question = word->can_rerun && (word->is_watchable || is_about_one_block(report));
    struct strings command = has_question ? rerun_command(report->arena, report) : (struct strings){0};
    if (!command.count || watching_is_ruled_out())
        return;
    report->why = why_command(report->arena, &command, may_show_arguments(report, &command, settings));
    // Only under `faultline run` is it known where the command will be pasted.
    const char *start = report->process.start_directory, *typed_in = getenv(RUN_DIRECTORY_VARIABLE);
    if (start && typed_in && !text_equal(start, typed_in) && !text_equal(report->why, WHY_WITHOUT_COMMAND))
        report->why = arena_printf(report->arena, "cd %s && %s", shell_quote(report->arena, start), report->why);
}
