#include "core/diagnose/diagnosis.h"

#include "core/attribute/attribute.h"
#include "core/attribute/helpers.h"
#include "core/base/buffer.h"
#include "core/base/text.h"
#include "core/diagnose/tags.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

enum { ALLOCATOR_FRAMES_MAX = 12 };

void report_conclude(struct report *report, enum kind kind, const char *title, const char *summary, ...)
{
    va_list arguments;
    va_start(arguments, summary);
    report->kind = kind;
    report->title = title;
    report->summary = arena_vprintf(report->arena, summary, arguments);
    va_end(arguments);
}

const char *report_callee(const struct report *report)
{
    const struct frames *frames = report_frames(report);
    const struct origin *thrown = report_origin(report, ROLE_THROWN);
    size_t index = (size_t)report->culprit_index;
    if (thrown && thrown->culprit && report->evidence.is_terminating) {
        frames = &thrown->frames;
        index = (size_t)(thrown->culprit - frames->items);
    }
    const char *callee =
        index && index < frames->count && !frames->items[index - 1].user ? frames_callee(frames, index) : NULL;
    if (!callee || frame_is_python(&frames->items[index]))
        return callee && text_contains(callee, "::") ? name_without_arguments(report->arena, callee) : callee;
    const char *plain = name_without_arguments(report->arena, callee);
    return text_starts(plain, "std::") && strstr(plain + strlen("std::"), "::") ? plain + strlen("std::") : plain;
}

bool report_is_in_allocator(const struct report *report)
{
    const char *callee = report_callee(report);
    const struct frame *frame = frames_find(report_frames(report), ALLOCATOR_FRAMES_MAX,
                                            "malloc calloc realloc free _int_malloc _int_free malloc_printerr");
    return text_among(callee, "malloc calloc realloc free") || text_starts(callee, "operator delete") ||
           (frame && !frame->user && (!report->culprit || report->culprit_index < 0 || frame < report->culprit));
}

static void diagnose_arithmetic(struct report *report)
{
    static const char *const floating[] = {[FPE_FLTDIV] = "division by zero",
                                           [FPE_FLTOVF] = "overflow",
                                           [FPE_FLTUND] = "underflow",
                                           [FPE_FLTRES] = "inexact result",
                                           [FPE_FLTINV] = "invalid operation"};
    const struct evidence *evidence = &report->evidence;
    if (evidence->division == DIVISION_BY_ZERO && report->expression)
        report_conclude(report, KIND_DIVISION_BY_ZERO, "division by zero", "%s is zero", report->expression);
    else if (evidence->division == DIVISION_BY_ZERO)
        report_conclude(report, KIND_DIVISION_BY_ZERO, "division by zero", "an integer was divided by zero");
    else if (evidence->division == DIVISION_OVERFLOW)
        report_conclude(report, KIND_ARITHMETIC, "division overflow",
                        "the most negative integer was divided by -1 (INT_MIN / -1), which overflows");
    else if ((size_t)evidence->code < COUNT_OF(floating) && floating[evidence->code])
        report_conclude(report, evidence->code == FPE_FLTDIV ? KIND_DIVISION_BY_ZERO : KIND_ARITHMETIC,
                        "floating-point trap", "floating-point %s, with that trap enabled", floating[evidence->code]);
    else
        report_conclude(report, KIND_ARITHMETIC, "arithmetic error", "an integer division failed");
}

static void diagnose_instruction(struct report *report)
{
    const char *instruction = report->evidence.instruction;
    if (report->evidence.is_trap_instruction)
        report_conclude(
            report, KIND_TRAP, "trap instruction",
            "reached a trap: __builtin_trap, a failed check, or code that the compiler knows to be undefined%s",
            report->evidence.may_lack_return ? ", such as a missing return statement" : "");
    else if (instruction)
        report_conclude(report, KIND_ILLEGAL_INSTRUCTION, "illegal instruction",
                        "this processor does not run the instruction %s", instruction);
    else
        report_conclude(report, KIND_ILLEGAL_INSTRUCTION, "illegal instruction",
                        "the processor met bytes that are no instruction");
}

static void diagnose_outside_signal(struct report *report, const char *name)
{
    const struct evidence *evidence = &report->evidence;
    const char *sender = evidence->sender ? arena_printf(report->arena, "process %d", evidence->sender)
                                          : "a process outside this PID namespace";
    if (evidence->sender_name)
        sender = arena_printf(report->arena, "%s (%s)", sender, evidence->sender_name);
    report_conclude(report, KIND_KILLED, "signal from another process",
                    "%s sent %s; no line of this program is to blame", sender, name);
}

static void diagnose_past_end(struct report *report)
{
    const struct frame *frame = report_frames(report)->items;
    while (frame->inlined)
        frame++;
    bool may_lack_return = report->evidence.may_lack_return;
    if (may_lack_return)
        report_add_fact(report, FACT_MISSING_RETURN);
    report_conclude(report, KIND_BAD_JUMP, "ran off a function's end",
                    "%s ran off its end: %s, or code marked unreachable was reached",
                    frame->function ? frame->function : "a function",
                    may_lack_return ? "a return statement is missing" : "a function that must not return has ended");
}

static void diagnose_signal(struct report *report)
{
    const struct evidence *evidence = &report->evidence;
    const char *name = report->signal ? report->signal->name : "a signal";
    if (evidence->is_from_outside)
        diagnose_outside_signal(report, name);
    else if (evidence->has_run_off_end)
        diagnose_past_end(report);
    else if (evidence->signal == SIGABRT || frames_find(report_frames(report), 1, "abort"))
        diagnose_abort(report);
    else if (evidence->code <= 0)
        report_conclude(report, KIND_ABORT, "signal raised", "the program sent itself %s", name);
    else if (evidence->signal == SIGSEGV || evidence->signal == SIGBUS || evidence->is_return || evidence->has_run_data)
        diagnose_memory_fault(report);
    else if (evidence->signal == SIGFPE)
        diagnose_arithmetic(report);
    else if (evidence->signal == SIGILL || evidence->is_trap_instruction)
        diagnose_instruction(report);
    else if (evidence->signal == SIGTRAP)
        report_conclude(report, KIND_TRAP, "breakpoint", "reached a breakpoint with no debugger attached");
    else if (evidence->signal == SIGSYS)
        report_conclude(report, KIND_BAD_SYSCALL, "system call refused",
                        "the seccomp filter refused the system call %s",
                        evidence->system_call ? evidence->system_call : "made here");
    else
        report_conclude(report, KIND_KILLED, "signal", "the kernel sent %s", name);
}

// The kind is settled by now, so no word of the message can change it.
static void diagnose_helper(struct report *report)
{
    const struct frame *helper = report_helper(report);
    const char *message = report->evidence.helper_message;
    if (!helper)
        return;
    const char *name = helper->function ? name_without_arguments(report->arena, helper->function) : "a helper";
    bool says_nothing = !report->message && !report->exception_type;
    if (says_nothing && message)
        report->summary = report->message = message;
    else if (says_nothing && report->kind == KIND_ABORT)
        report->summary = "the program aborted";
    else if (message && !text_contains(report->message, message))
        report_detail(report, "%s was given: %s", name, message);
    report->summary = arena_printf(report->arena, "%s (through %s)", report->summary, name);
}

void analyze_diagnosis(struct report *report)
{
    if (report->evidence.event == EVENT_DIAGNOSED)
        return;
    report->details.count = 0;
    report->evidence.facts = 0;
    if (report->evidence.event == EVENT_ERROR)
        diagnose_error(report);
    else if (report->evidence.event == EVENT_HANG)
        diagnose_hang(report);
    else
        diagnose_signal(report);
    diagnose_bad_value(report);
    diagnose_dangling(report);
    diagnose_helper(report);
    if (report->evidence.event == EVENT_SIGNAL && !report->evidence.is_from_outside)
        diagnose_stage(report);
    report_expand_tags(report);
}
