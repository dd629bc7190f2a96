// What a trace says has happened.
#include "core/base/signals.h"
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <inttypes.h>

enum { SENDING_FRAMES_MAX = 4, ALLOCATOR_FRAMES_MAX = 12 };

#define ALLOCATOR_FUNCTIONS "malloc calloc realloc free"

void trace_set_signal(struct trace *trace, const char *name, const char *address)
{
    struct evidence *evidence = &trace->report->evidence;
    trace->report->signal =
        arena_copy(trace->arena, &(struct report_signal){name, NULL, address}, sizeof(struct report_signal));
    evidence->event = EVENT_SIGNAL;
    evidence->tool = TOOL_OTHER;
    if (signal_number(name))
        evidence->signal = signal_number(name);
    evidence->code = evidence->signal == SIGFPE ? FPE_INTDIV : SEGV_MAPERR; // a fault, as far as a log can tell
    evidence->has_address = address;
    evidence->address = hex_number(address);
}

void trace_set_fault(struct trace *trace, const char *name, int code, const char *address)
{
    bool is_access = text_among(name, "SIGSEGV SIGBUS") && address && code > 0 && code != SI_KERNEL;
    bool may_be_unreported = is_access && code == SIGNAL_CODE_UNKNOWN && !hex_number(address);
    bool has_address = is_access && !may_be_unreported;
    trace_set_signal(trace, name, has_address ? arena_printf(trace->arena, "0x%" PRIx64, hex_number(address)) : NULL);
    if (code <= 0)
        trace->report->evidence.code = code;
    if (may_be_unreported)
        report_note(trace->report, "The log gives the address 0. That stands for NULL, but also for a wild pointer "
                                   "that is no address at all.");
}

void trace_conclude(struct trace *trace, enum kind kind, const char *title, const char *summary)
{
    trace->report->evidence.event = EVENT_DIAGNOSED;
    trace->report->kind = kind;
    trace->report->title = title;
    trace->report->summary = summary;
}

void trace_conclude_stack(struct trace *trace, const char *summary)
{
    trace_conclude(trace, KIND_ERROR, "stack trace", summary);
    trace->report->evidence.tool = TOOL_STACK_PRINTER;
}

void trace_leave_handler(struct trace *trace)
{
    const struct frames *handler = trace->stack;
    if (handler != report_frames(trace->report) || trace->handler_frames)
        return;
    bool has_sent_signal = frames_find(handler, SENDING_FRAMES_MAX, "raise abort kill pthread_kill");
    bool has_failed_itself = frames_find(handler, handler->count, "__assert_fail __libc_message " ALLOCATOR_FUNCTIONS);
    if (trace->report->signal && has_sent_signal && !has_failed_itself) {
        trace_restart_stack(trace);
        trace->has_dropped_handler = true;
    } else {
        trace->handler_frames = handler->count;
        report_note(trace->report, "The innermost frames are a signal handler's, and it interrupted those below.");
    }
}

static void allocator_abort_conclude(struct trace *trace)
{
    report_add_fact(trace->report, FACT_INVALID_FREE);
    report_add_fact(trace->report, FACT_HEAP_DAMAGED);
    trace_conclude(trace, KIND_HEAP_CORRUPTION, "heap corruption",
                   "the allocator was given an invalid pointer, or found the heap damaged");
}

void trace_settle_signal(struct trace *trace)
{
    struct report *report = trace->report;
    struct evidence *evidence = &report->evidence;
    if (!report->signal || evidence->event != EVENT_SIGNAL)
        return;
    const char *name = report->signal->name;
    struct frames running = *report_frames(report);
    if (trace->handler_frames && trace->handler_frames < running.count)
        running.count = trace->handler_frames;
    bool is_in_allocator = frames_find(&running, ALLOCATOR_FRAMES_MAX, ALLOCATOR_FUNCTIONS);
    bool has_sent_it = frames_find(&running, SENDING_FRAMES_MAX, "raise abort");
    if (evidence->signal == SIGABRT && trace->has_dropped_handler && !has_sent_it)
        trace_conclude(trace, KIND_ABORT, "aborted", "a signal arrived here, and its handler aborted");
    else if (evidence->signal == SIGABRT && is_in_allocator && !report->message)
        allocator_abort_conclude(trace);
    else if (has_sent_it)
        evidence->code = SI_TKILL;
    else if (evidence->signal == SIGABRT)
        trace_conclude(trace, KIND_ABORT, "aborted", "SIGABRT arrived here");
    else if (evidence->code <= 0)
        trace_conclude(trace, KIND_KILLED, "signal", arena_printf(trace->arena, "a process sent %s", name));
    else if (evidence->signal == SIGILL)
        trace_conclude(trace, KIND_ILLEGAL_INSTRUCTION, "illegal instruction", "the processor refused an instruction");
    else if (evidence->signal == SIGFPE && evidence->division == DIVISION_UNKNOWN)
        trace_conclude(trace, KIND_ARITHMETIC, "arithmetic error", "a division or other arithmetic failed");
    else if (!signal_is_crash(evidence->signal))
        trace_conclude(trace, KIND_KILLED, "signal", arena_printf(trace->arena, "%s ended the program", name));
}
