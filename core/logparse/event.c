// What a trace says has happened, as observations.
#include "core/base/signals.h"
#include "core/base/text.h"
#include "core/logparse/dialect.h"
#include "core/report/allocator.h"

#include <inttypes.h>

enum { SENDING_FRAMES_MAX = 4 };

void trace_set_signal(struct trace *trace, const char *name, const char *address)
{
    struct observations *seen = &trace->report->seen;
    trace->report->signal =
        arena_copy(trace->arena, &(struct report_signal){name, NULL, address}, sizeof(struct report_signal));
    int number = signal_number(name);
    seen->announcement = (struct seen_announcement){0};
    seen->signal = (struct seen_signal){SEEN_IN_LOG, name, number, .sender = SENDER_KERNEL};
    seen->fault.where = number == SIGSEGV || number == SIGBUS ? SEEN_IN_LOG : SEEN_NOWHERE;
    seen->fault.has_address = address;
    seen->fault.address = hex_number(address);
    seen->fault.may_spell_bytes = true;
}

void trace_set_fault(struct trace *trace, const char *name, int code, const char *address)
{
    bool is_access = text_among(name, "SIGSEGV SIGBUS") && address && code > 0 && code != SI_KERNEL;
    bool may_be_unreported = is_access && code == SIGNAL_CODE_UNKNOWN && !hex_number(address);
    bool has_address = is_access && !may_be_unreported;
    trace_set_signal(trace, name, has_address ? arena_printf(trace->arena, "0x%" PRIx64, hex_number(address)) : NULL);
    if (code <= 0)
        trace->report->seen.signal.sender = SENDER_UNKNOWN;
    if (may_be_unreported)
        report_note(trace->report, "The log gives the address 0. That stands for NULL, but also for a wild pointer "
                                   "that is no address at all.");
}

// Where a process has sent the signal, its pid and its user's id stand in the address's place.
static bool may_be_sender(uint64_t address)
{
    enum { SMALL_OFFSET_MAX = 4095, PID_MAX = 1 << 22, UID_MAX = 1 << 14 };
    return address > SMALL_OFFSET_MAX && (uint32_t)address && (uint32_t)address <= PID_MAX && address >> 32 < UID_MAX;
}

void trace_set_unsure_fault(struct trace *trace, const char *name, const char *address)
{
    bool may_be_sent = text_among(name, "SIGSEGV SIGBUS") && may_be_sender(hex_number(address));
    trace_set_fault(trace, name, SIGNAL_CODE_UNKNOWN, may_be_sent ? NULL : address);
    if (may_be_sent) {
        trace_announce(trace, ANNOUNCED_DEATH, NULL, NULL);
        trace->report->seen.announcement.address = KNOWN(hex_number(address));
    }
}

void trace_announce(struct trace *trace, enum announced what, const char *name, const char *text)
{
    struct observations *seen = &trace->report->seen;
    seen->announcement = (struct seen_announcement){SEEN_IN_LOG, what, name, .text = text};
    seen->signal = (struct seen_signal){0};
    seen->fault = (struct seen_fault){0};
}

void trace_leave_handler(struct trace *trace)
{
    const struct frames *handler = trace->stack;
    if (handler != report_frames(trace->report) || trace->handler_frames)
        return;
    bool has_sent_signal = frames_find(handler, SENDING_FRAMES_MAX, "raise abort kill pthread_kill");
    bool has_failed_itself = frames_find(handler, handler->count, "__assert_fail __libc_message");
    FOR_EACH (frame, handler)
        has_failed_itself |= allocator_role(frame->function) != 0;
    if (trace->report->signal && has_sent_signal && !has_failed_itself) {
        trace_restart_stack(trace);
        trace->has_dropped_handler = true;
    } else {
        trace->handler_frames = handler->count;
        report_note(trace->report, "The innermost frames are a signal handler's, and it interrupted those below.");
    }
}

void trace_settle_signal(struct trace *trace)
{
    struct observations *seen = &trace->report->seen;
    struct frames running = *report_frames(trace->report);
    if (!seen->signal.where)
        return;
    if (trace->handler_frames && trace->handler_frames < running.count) {
        running.count = trace->handler_frames;
        running.items[running.count].interrupted = true;
    }
    if (frames_find(&running, SENDING_FRAMES_MAX, "raise abort"))
        seen->signal.sender = SENDER_ITSELF;
    else if (seen->signal.number == SIGABRT)
        seen->signal.sender = trace->has_dropped_handler ? SENDER_HANDLER : SENDER_UNKNOWN;
    if (seen->signal.sender != SENDER_KERNEL)
        seen->fault = (struct seen_fault){0};
}
