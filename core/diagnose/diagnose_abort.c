// SIGABRT: assertions, the C library's own checks, and C++ exceptions.
#include "core/base/text.h"
#include "core/diagnose/diagnosis.h"
#include "core/runtime/glibc/abort_message.h"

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
        report_conclude(report, KIND_UNCAUGHT_EXCEPTION, "uncaught exception", "uncaught %s from %s", type, callee);
    else
        report_conclude(report, KIND_UNCAUGHT_EXCEPTION, "uncaught exception", "uncaught %s", type);
    if (report->evidence.exception_text) {
        report->message = report->evidence.exception_text;
        report_detail(report, "what(): %s", report->message);
    }
    if (frames_find(frames, frames->count, "__gxx_personality_v0 __cxa_call_terminate __clang_call_terminate")) {
        report_add_fact(report, FACT_NOEXCEPT_REACHED);
        report_detail(report, "It reached a noexcept function or a destructor.");
    }
}

static void diagnose_assertion(struct report *report, const char *assertion)
{
    const char *callee = report_callee(report), *summary = assertion;
    bool is_inside_callee = callee && !text_contains(callee, "assert");
    if (!summary)
        summary = report->message && !is_inside_callee ? report->message : "an assertion failed";
    if (is_inside_callee)
        summary = arena_printf(report->arena, "%s, inside %s", summary, callee);
    report_conclude(report, KIND_ASSERTION, "assertion failed", "%s", summary);
}

static void diagnose_heap(struct report *report, enum failed_check check)
{
    const char *message = report->message ? report->message : "it aborted";
    const struct evidence *evidence = &report->evidence;
    // "double free or corruption" is glibc's guess; the history knows.
    if (evidence->has_block && evidence->block_is_freed && !evidence->block_offset) {
        report_add_fact(report, FACT_DOUBLE_FREE);
        report_conclude(report, KIND_HEAP_CORRUPTION, "double free", "double free of a block of %s",
                        text_count(report->arena, evidence->block_size, "byte"));
        return;
    }
    enum fact fact = FACT_HEAP_DAMAGED;
    bool is_live_block = evidence->has_block && !evidence->block_is_freed && !evidence->block_offset;
    if ((check == CHECK_INVALID_FREE && !is_live_block) || evidence->block_offset)
        fact = FACT_INVALID_FREE;
    else if (check == CHECK_DOUBLE_FREE && !is_live_block)
        fact = FACT_DOUBLE_FREE;
    report_add_fact(report, fact);
    report_conclude(report, KIND_HEAP_CORRUPTION, "heap corruption", "the allocator %s: %s",
                    fact == FACT_HEAP_DAMAGED ? "found the heap damaged" : "refused this pointer", message);
    if (evidence->block_offset)
        report_detail_block(report);
}

static void diagnose_plain_abort(struct report *report)
{
    const char *callee = report_callee(report);
    if (stack_has(report, "__cxa_pure_virtual")) {
        report_add_fact(report, FACT_PURE_VIRTUAL_CALL);
        report_conclude(report, KIND_ABORT, "pure virtual call", "a pure virtual method was called");
    } else if (stack_has(report, "std::terminate")) {
        bool is_indirect = callee && !text_equal(callee, "std::terminate");
        report_add_fact(report, FACT_TERMINATE_CALLED);
        report_conclude(report, KIND_ABORT, "aborted", "std::terminate was called%s%s", is_indirect ? " by " : "",
                        is_indirect ? callee : "");
    } else if (text_among(callee, "raise kill pthread_kill")) {
        report_conclude(report, KIND_ABORT, "aborted", "the program sent itself SIGABRT");
    } else if (callee && !text_equal(callee, "abort")) {
        report_conclude(report, KIND_ABORT, "aborted", "%s aborted the program", callee);
    } else {
        report_conclude(report, KIND_ABORT, "aborted", "abort was called");
    }
    if (report->message)
        report_detail(report, "%s", report->message);
}

static enum failed_check check_on_stack(const struct report *report)
{
    if (stack_has(report, "__stack_chk_fail"))
        return CHECK_STACK_CANARY;
    if (stack_has(report, "__chk_fail"))
        return CHECK_FORTIFIED_SIZE;
    if (!report->message && report_is_in_allocator(report))
        return CHECK_HEAP_STRUCTURE;
    if (stack_has(report, "__assert_fail __assert_perror_fail g_assertion_message std::__glibcxx_assert_fail "
                          "std::__replacement_assert"))
        return CHECK_ASSERTION;
    return CHECK_UNKNOWN;
}

void diagnose_abort(struct report *report)
{
    const char *callee = report_callee(report), *text = report->evidence.exception_text;
    if (report->evidence.is_terminating || (stack_has(report, "__cxa_throw") && stack_has(report, "std::terminate"))) {
        diagnose_exception(report);
        return;
    }
    struct abort_message message = abort_message_parse(report->arena, report->message);
    enum failed_check check = message.check == CHECK_UNKNOWN ? check_on_stack(report) : message.check;
    switch (check) {
    case CHECK_STACK_CANARY:
        report_add_fact(report, FACT_STACK_SMASHED);
        report_conclude(report, KIND_BUFFER_OVERFLOW, "stack buffer overflow",
                        "stack smashing detected: a local buffer was overrun before this return");
        break;
    case CHECK_FORTIFIED_SIZE:
        report_add_fact(report, FACT_FORTIFIED_OVERFLOW);
        report_conclude(report, KIND_BUFFER_OVERFLOW, "buffer overflow",
                        "buffer overflow detected: %s would overrun its destination", callee ? callee : "a call");
        break;
    case CHECK_DOUBLE_FREE:
    case CHECK_INVALID_FREE:
    case CHECK_HEAP_STRUCTURE:
        diagnose_heap(report, check);
        break;
    case CHECK_ASSERTION:
        diagnose_assertion(report, message.assertion);
        break;
    case CHECK_UNKNOWN:
        diagnose_plain_abort(report);
    }
    if (report->exception_type)
        report_detail(report, "It was handling %s%s%s", report->exception_type, text ? ": " : ".", text ? text : "");
}
