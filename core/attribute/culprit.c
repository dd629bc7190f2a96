#include "core/attribute/attribute.h"
#include "core/attribute/helpers.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/report/interpreter.h"
#include "core/source/excerpt.h"
#include "preload/wire/records.h"

#include <signal.h>

#include <string.h>

// The stack may run out anywhere in a cycle. Its first call in source order is the same every time.
static struct frame *recursive_call(const struct frames *frames)
{
    int64_t least = frames_least_recursing(frames);
    struct frame *first = NULL;
    FOR_EACH (frame, frames) {
        if (!frame->user || frame->repeats < least)
            continue;
        int order = first && first->file && frame->file ? strcmp(path_name(frame->file), path_name(first->file)) : 0;
        if (!first || order < 0 || (order == 0 && frame->line < first->line))
            first = frame;
    }
    return first;
}

// The innermost user frame has not moved since the push, so none lies between the push and the fault.
static bool push_is_inside(const struct origin *origin, const struct frame *innermost)
{
    const struct frame *at_push = frames_first_user(&origin->push_frames);
    return !innermost || (at_push ? frame_same_place(at_push, innermost) : innermost->depth >= WIRE_STACK_MAX);
}

static struct frame *culprit_choose(const struct report *report)
{
    const struct frames *frames = report_frames(report);
    const struct seen_stack_end *end = &report->seen.stack_end;
    struct frame *innermost = frames_first_to_blame(frames);
    if (report->seen.signal.sender == SENDER_OTHER ||
        (report->kind == KIND_KILLED && report->seen.signal.number != SIGPIPE))
        return NULL;
    const struct origin *allocated = report_origin(report, ROLE_ALLOCATED);
    if (report->seen.guard.stop == GUARD_AT_EXIT && allocated && allocated->culprit)
        return allocated->culprit;
    const struct origin *thrown = report_origin(report, ROLE_THROWN);
    if (thrown && thrown->culprit && (report->seen.exception.is_failure || report->kind == KIND_UNCAUGHT_EXCEPTION))
        return frames_at_place(frames, thrown->culprit) ? frames_at_place(frames, thrown->culprit) : thrown->culprit;
    bool is_recursion = end->where ? end->largest_frame < end->bytes_used / 2 : report->kind == KIND_STACK_OVERFLOW;
    if (is_recursion && recursive_call(frames))
        return recursive_call(frames);
    FOR_EACH (origin, &report->origins)
        if (origin->is_pushed && origin->culprit && push_is_inside(origin, innermost))
            return origin->culprit;
    const struct origin *chained = report_origin(report, ROLE_CHAINED);
    return innermost || !chained ? innermost : chained->culprit;
}

void analyze_culprit(struct report *report, const struct settings *settings)
{
    const struct frames *frames = report_frames(report);
    helpers_mark(report);
    report->culprit = culprit_choose(report);
    report->culprit_index = -1;
    FOR_EACH (frame, frames)
        if (frame == report->culprit)
            report->culprit_index = (int)(frame - frames->items);
    if (report->hides_source)
        return;
    report->source = report->culprit ? excerpt_read(report, report->culprit, settings->context) : NULL;
    if (interpreter_of(report->culprit))
        interpreter_of(report->culprit)->callee_spell(report);
    FOR_EACH (origin, &report->origins)
        if ((origin->is_pushed || origin->role == ROLE_TRACED) && origin->culprit && origin->culprit != report->culprit)
            origin->source = excerpt_read(report, origin->culprit, 0);
}

void analyze_frame_sources(struct report *report, const struct settings *settings)
{
    if (report->hides_source || report->hides_values) // a caller's line may spell out its arguments
        return;
    int count = 0;
    FOR_EACH (frame, &report_thread(report)->frames) {
        bool is_wanted = frame->user && count++ < DETAILED_FRAMES_MAX;
        if (frame == report->culprit)
            frame->source = report->source;
        else if (is_wanted)
            frame->source = excerpt_if_fresh(report, frame, settings->context);
    }
}

void analyze_missing_info(struct report *report)
{
    const struct frame *culprit = report->culprit;
    if (!culprit || culprit->file || !culprit->module || text_starts(culprit->module, "<"))
        return;
    FOR_EACH (note, &report->notes)
        if (text_equal(note->module, culprit->module))
            return;
    if (culprit->has_debug_info) {
        report_note_missing_lines(report, culprit->module, "The debug info of %s has no line for this code.",
                                  path_name(culprit->module));
        return;
    }
    report_note_missing_lines(
        report, culprit->module, "%s has no debug info. For lines and values, %s.", path_name(culprit->module),
        report->has_stand_in ? "install its debug package" : "build it with -g, or pass --debug-dir");
}
