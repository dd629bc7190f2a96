#include "core/attribute/helpers.h"

#include "core/base/text.h"

#include <signal.h>

// A fault inside a helper is the helper's own.
bool report_may_be_deliberate(const struct report *report)
{
    const struct seen_signal *signal = &report->seen.signal;
    if (report->has_stand_in || signal->sender == SENDER_OTHER)
        return false;
    if (signal->where)
        return signal->number == SIGABRT || signal->number == SIGTRAP || signal->sender == SENDER_ITSELF ||
               report->seen.instruction.is_trap || frames_find(report_frames(report), 1, "abort");
    return report->seen.error.where || report->kind == KIND_ABORT || report->kind == KIND_ASSERTION ||
           report->kind == KIND_TRAP || report->kind == KIND_UNCAUGHT_EXCEPTION || report->kind == KIND_ERROR;
}

static bool is_error(const struct report *report)
{
    return report->seen.error.where || report->kind == KIND_ERROR;
}

// Whether the frame that is nearest to the failure has brought it about by itself, and does not live on.
static bool ends_here(const struct report *report, const struct frames *frames, const struct frame *frame)
{
    if (frame > frames->items && frame[-1].inlined) // a header's check has failed
        return false;
    if (is_error(report) && !report->seen.error.exit_status)
        return frame->conduct & CONDUCT_NEVER_RETURNS;
    return frame->conduct & CONDUCT_MAY_END_HERE;
}

// Functions that one line reaches through a table would all be that line's one cause.
static bool helps_caller(const struct frame *frame, const struct frame *caller)
{
    if (!caller->user)
        return frame->conduct & CONDUCT_HELPS_LIBRARY;
    bool is_direct = frame->inlined || caller->tail_call || (caller->conduct & CONDUCT_CALLS_DIRECTLY);
    return !caller->interrupted &&
           frame->conduct & (is_direct ? CONDUCT_HELPS_DIRECT_CALLER : CONDUCT_HELPS_ANY_CALLER);
}

static void stack_mark(const struct report *report, struct frames *frames)
{
    struct frame *frame = frames_first_user(frames);
    if (!frame || !ends_here(report, frames, frame))
        return;
    const struct frame *end = frames->items + frames->count;
    for (struct frame *outer; !text_equal(frame->function, "main"); frame = outer) {
        outer = frames_first_user(&(struct frames){frame + 1, (size_t)(end - frame - 1), 0});
        if (!outer || !helps_caller(frame, frame + 1))
            return;
        frame->helper = true;
        if (outer != frame + 1) // the library could have returned to it
            return;
    }
}

void helpers_mark(struct report *report)
{
    if (!report_may_be_deliberate(report))
        return;
    stack_mark(report, &report_thread(report)->frames);
    struct origin *thrown = report_origin(report, ROLE_THROWN);
    if (thrown) {
        stack_mark(report, &thrown->frames);
        thrown->culprit = frames_first_to_blame(&thrown->frames);
    }
}

const struct frame *report_helper(const struct report *report)
{
    const struct origin *thrown = report_origin(report, ROLE_THROWN);
    const struct frames *frames = thrown && report->culprit_index < 0 ? &thrown->frames : report_frames(report);
    const struct frame *outermost = NULL;
    FOR_EACH (frame, frames) {
        if (frame == report->culprit)
            return outermost;
        if (frame->user)
            outermost = frame->helper ? frame : NULL;
    }
    return NULL;
}
