// SIGABRT: assertions, the C library's own checks, and C++ exceptions.
#include "core/analyze/diagnosis.h"
#include "core/base/text.h"

#include <string.h>

enum { ABORT_FRAMES_MAX = 12 };

static bool stack_has(const struct report *report, const char *functions)
{
    return frames_find(report_frames(report), ABORT_FRAMES_MAX, functions);
}

static void diagnose_exception(struct report *report)
{
    const struct frames *frames = report_frames(report);
    const char *type = report->exception_type ? report->exception_type : "exception", *callee = report_callee(report);
    if (callee && !text_starts(callee, "__") && !text_starts(callee, "_Unwind") &&
        !text_equal(callee, "std::terminate"))
        report_conclude(report, "uncaught-exception", "uncaught exception", "uncaught %s from %s", type, callee);
    else
        report_conclude(report, "uncaught-exception", "uncaught exception", "uncaught %s", type);
    if (report->evidence.exception_text) {
        report->message = report->evidence.exception_text;
        report_detail(report, "what(): %s", report->message);
    }
    if (frames_find(frames, frames->count, "__gxx_personality_v0 __cxa_call_terminate __clang_call_terminate"))
        report_detail(report, "It reached a noexcept function or a destructor.");
}

static void diagnose_assertion(struct report *report)
{
    // "program: file:line: function: Assertion `condition' failed."
    const char *message = report->message, *start = message ? strstr(message, "Assertion `") : NULL;
    const char *end = start ? strrchr(start, '\'') : NULL;
    if (end) {
        start += strlen("Assertion `");
        report_conclude(report, "assertion", "assertion failed", "assertion failed: %.*s", (int)(end - start), start);
    } else if (message && strstr(message, "assertion failed")) {
        report_conclude(report, "assertion", "assertion failed", "%s", strstr(message, "assertion failed"));
    } else if (report_callee(report) && !text_contains(report_callee(report), "assert")) {
        report_conclude(report, "assertion", "assertion failed", "an assertion failed");
    } else {
        report_conclude(report, "assertion", "assertion failed", "%s", message ? message : "an assertion failed");
    }
    const char *callee = report_callee(report);
    if (callee && !text_contains(callee, "assert"))
        report->summary = arena_printf(report->arena, "%s, inside %s", report->summary, callee);
}

static bool message_is_from_allocator(const char *message)
{
    static const char *const marks[] = {"free()",    "malloc",       "realloc()",   "double free",
                                        "corrupted", "munmap_chunk", "mremap_chunk"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (text_contains(message, marks[i]) && !text_contains(message, "Assertion `"))
            return true;
    return false;
}

static void diagnose_heap(struct report *report)
{
    const char *message = report->message ? report->message : "it aborted";
    const struct evidence *evidence = &report->evidence;
    // "double free or corruption" is glibc's guess; the history knows.
    if (evidence->has_block && evidence->block_is_freed && !evidence->block_offset) {
        report_conclude(report, "heap-corruption", "double free", "double free of a block of %s",
                        text_count(report->arena, evidence->block_size, "byte"));
        return;
    }
    bool is_about_argument =
        text_contains(message, "double free") || text_contains(message, "invalid pointer") || evidence->block_offset;
    report_conclude(report, "heap-corruption", "heap corruption", "the allocator %s: %s",
                    is_about_argument ? "refused this pointer" : "found the heap damaged", message);
    if (evidence->block_offset)
        report_detail_block(report);
}

static void diagnose_plain_abort(struct report *report)
{
    const char *callee = report_callee(report);
    if (stack_has(report, "__cxa_pure_virtual"))
        report_conclude(report, "abort", "pure virtual call", "a pure virtual method was called");
    else if (stack_has(report, "std::terminate"))
        report_conclude(report, "abort", "aborted", "std::terminate was called%s%s",
                        callee && !text_equal(callee, "std::terminate") ? " by " : "",
                        callee && !text_equal(callee, "std::terminate") ? callee : "");
    else if (text_among(callee, "raise kill pthread_kill"))
        report_conclude(report, "abort", "aborted", "the program sent itself SIGABRT");
    else if (callee && !text_equal(callee, "abort"))
        report_conclude(report, "abort", "aborted", "%s aborted the program", callee);
    else
        report_conclude(report, "abort", "aborted", "abort was called");
    if (report->message)
        report_detail(report, "%s", report->message);
}

void diagnose_abort(struct report *report)
{
    const char *message = report->message, *callee = report_callee(report), *text = report->evidence.exception_text;
    if (report->evidence.is_terminating || (stack_has(report, "__cxa_throw") && stack_has(report, "std::terminate"))) {
        diagnose_exception(report);
        return;
    }
    if (text_contains(message, "stack smashing") || stack_has(report, "__stack_chk_fail"))
        report_conclude(report, "buffer-overflow", "stack buffer overflow",
                        "stack smashing detected: a local buffer was overrun before this return");
    else if (text_contains(message, "buffer overflow detected") || stack_has(report, "__chk_fail"))
        report_conclude(report, "buffer-overflow", "buffer overflow",
                        "buffer overflow detected: %s would overrun its destination", callee ? callee : "a call");
    else if (message_is_from_allocator(message) || (!message && report_is_in_allocator(report)))
        diagnose_heap(report);
    else if (text_contains(message, "Assertion `") ||
             stack_has(report, "__assert_fail __assert_perror_fail g_assertion_message std::__glibcxx_assert_fail "
                               "std::__replacement_assert"))
        diagnose_assertion(report);
    else
        diagnose_plain_abort(report);
    if (report->exception_type)
        report_detail(report, "It was handling %s%s%s", report->exception_type, text ? ": " : ".", text ? text : "");
}
