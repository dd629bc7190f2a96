#include "core/observe/exception/exception.h"

#include "core/base/text.h"
#include "core/observe/exception/main_handler.h"
#include "core/report/interpreter.h"
#include "core/runtime/cxx/exception.h"
#include "core/runtime/shim/records.h"
#include "core/target/kept_pages.h"
#include "preload/wire/exceptions.h"

#include <string.h>

// Between our hook and the framework's function that has led to it.
enum { FRAMEWORK_FRAMES_MAX = 16 };

static bool is_called_from(const struct report *report, const char *function)
{
    const struct frames *frames = report_frames(report);
    for (size_t i = 0; i < frames->count && i < FRAMEWORK_FRAMES_MAX; i++)
        if (text_starts(frames->items[i].function, function))
            return true;
    return false;
}

static enum error_sort test_exception_read(struct examination *examination)
{
    const struct report *report = examination->report;
    // Catch2 describes an exception that a test expects with a certain text in the same way as a failure.
    bool is_failure = examination->fate == WIRE_DEMANGLED_IN_TEST
                          ? is_called_from(report, "testing::internal::GetTypeName")
                          : !is_called_from(report, "Catch::handleExceptionMatchExpr");
    if (!is_failure)
        return ERROR_NONE;
    uint64_t type = cxx_exception_type(examination->target, examination->exception);
    cxx_exception_describe(examination, examination->exception, type);
    cxx_throw_site_find(examination, examination->exception, type);
    return ERROR_IN_TEST;
}

static enum error_sort main_exception_read(struct examination *examination)
{
    struct wire_main_catch *caught = ARENA_NEW(examination->arena, struct wire_main_catch);
    if (!target_read(examination->target, examination->exception, caught, sizeof *caught) ||
        caught->page_count > WIRE_KEPT_PAGES)
        return ERROR_NONE;
    struct examination then = *examination;
    then.target = kept_pages_target(examination->target, caught->pages, caught->page_count);
    if (!main_handler_leads_to_exit(&then, caught, examination->report->seen.error.exit_status))
        return ERROR_NONE;
    cxx_exception_describe(&then, caught->object, caught->thrown.type);
    records_add_origin(examination, ROLE_THROWN,
                       examination->exception + offsetof(struct wire_main_catch, thrown.stack));
    return ERROR_IN_MAIN;
}

static enum error_sort exception_read(struct examination *examination)
{
    if (examination->fate == WIRE_CAUGHT_BY_MAIN)
        return main_exception_read(examination);
    if (examination->fate != WIRE_SCRIPT_UNCAUGHT && examination->fate != WIRE_SCRIPT_FAILED_TEST)
        return test_exception_read(examination);
    if (!examination->interpreter || !examination->interpreter->read_exception(examination, examination->exception))
        return ERROR_NONE;
    return examination->fate == WIRE_SCRIPT_UNCAUGHT ? ERROR_UNCAUGHT : ERROR_IN_TEST;
}

void examine_exception(struct examination *examination)
{
    struct report *report = examination->report;
    struct seen_error *error = &report->seen.error;
    if (!examination->fate)
        return;
    error->sort = exception_read(examination);
    report->seen.exception.is_failure = true;
    const char *text = report->seen.exception.text ? text_trim(report->arena, report->seen.exception.text) : "";
    size_t length = strcspn(text, "\n");
    report->message = *text ? text : NULL;
    error->message = *text ? text_trim(report->arena, arena_strndup(report->arena, text, length)) : NULL;
    error->more_message = text[length] ? text + length + strspn(text + length, "\n") : NULL;
}
