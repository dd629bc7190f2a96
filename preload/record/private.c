#include "preload/record/private.h"

#include "preload/crash/notice.h"
#include "preload/crash/startup.h"
#include "preload/crash/symbol.h"
#include "preload/record/errors.h"
#include "preload/record/headroom.h"
#include "preload/record/intern.h"
#include "preload/record/stacks.h"

#include <unistd.h>

static bool is_wanted(const char *variable)
{
    bool is_on = startup.enabled && startup_switch(variable, true);
    if (is_on)
        startup.has_opt_in_library = true;
    return is_on;
}

// Without `run`, only a terminal is told: any other stream may be read by a program.
static void coverage_tell(uint64_t guarded, uint64_t allocated)
{
    if (is_under_run()) {
        struct wire_notice notice;
        notice_start(&notice, NOTICE_COVERAGE);
        notice.number = guarded;
        notice.code_offset = allocated;
        notice_send(&notice);
        return;
    }
    if (guarded == allocated || !NEXT(isatty)(STDERR_FILENO))
        return;
    char text[160];
    struct line line = LINE_IN(text);
    line_add(&line, "faultline: pid ");
    line_add_number(&line, (uint64_t)SYS(getpid), 10, 1);
    if (allocated == UINT64_MAX) {
        line_add(&line, " could not be guarded: it has its own malloc, or a limit on its memory\n");
    } else {
        line_add(&line, " had ");
        line_add_number(&line, guarded, 10, 1);
        line_add(&line, " of its ");
        line_add_number(&line, allocated, 10, 1);
        line_add(&line, " blocks guarded\n");
    }
    SYS(write, STDERR_FILENO, text, line.length);
}

EXPORT const struct shim_services faultline_private_services = {
    .process = &process_record,
    .is_wanted = is_wanted,
    .intern_stack = intern_stack,
    .stack_capture = stack_capture,
    .intern_words = intern_words,
    .script_stack_source = &script_stack_source,
    .error_report = error_report,
    .assertion_count = assertion_count,
    .error_counts_flush = error_counts_flush,
    .error_move_on = error_move_on,
    .memory_is_limited = memory_is_limited,
    .may_not_remap = &startup.may_not_remap,
    .variable = startup_variable,
    .coverage_tell = coverage_tell,
};
