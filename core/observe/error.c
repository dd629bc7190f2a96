#include "core/observe/error.h"

#include "core/base/text.h"

#include <string.h>

enum { MESSAGE_MAX = 16 << 10 };

// glibc has these only from 2.32.
static const char *error_name(int number)
{
    static const char *const names[] = {
#include "error_names.inc"
    };
    return (size_t)number < COUNT_OF(names) ? names[number] : NULL;
}

// The call has a "%" for its path. One that follows a descriptor starts at that descriptor's folder.
static void failed_call_read(struct examination *examination, struct wire_error error, struct seen_error *seen)
{
    struct arena *arena = examination->arena;
    const char *path = target_string(examination->target, arena, error.failed_path, PATH_MAX);
    const char *call = target_string(examination->target, arena, error.failed_call, WIRE_NAME_MAX);
    seen->error_name = error_name(error.error_number);
    if (!path || !call || !seen->error_name)
        return;
    seen->failed_call = text_replace(arena, call, "%", arena_printf(arena, "\"%s\"", path));
    seen->folder = *path != '/' && text_contains(call, "(%") ? examination->target->cwd : NULL;
}

void error_describe(struct examination *examination, struct wire_error error)
{
    struct report *report = examination->report;
    struct target *target = examination->target;
    const char *function = target_string(target, report->arena, error.function, WIRE_NAME_MAX);
    struct seen_error *seen = &report->seen.error;
    *seen = (struct seen_error){report->witness, function ? function : "error", .exit_status = error.exit_status};
    examination->fate = error.fate;
    examination->exception = error.exception;
    if (target->is_private)
        return;
    const char *message = target_string(target, report->arena, error.message, MESSAGE_MAX);
    const char *cause = message && error.error_number ? strerror(error.error_number) : NULL;
    if (cause)
        message = *message ? arena_printf(report->arena, "%s: %s", message, cause) : cause;
    seen->message = report->message = message && *message ? text_trim(report->arena, message) : NULL;
    failed_call_read(examination, error, seen);
}
