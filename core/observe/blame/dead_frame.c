#include "core/observe/blame/dead_frame.h"

#include "core/base/text.h"
#include "core/flow/slice/escapes.h"

enum { FRAMES_MAX = 32 };

// A fiber's stack may be a part of the heap, or a local array, with live memory below it.
static bool is_whole_stack(struct examination *examination, const struct mapping *mapping)
{
    const struct frames *frames = report_frames(examination->report);
    const struct frame *last = &frames->items[frames->count - 1];
    const struct mapping *below = target_mapping(examination->target, mapping->start - 1);
    uint64_t thread_pointer = examination->target->threads.items[0].thread_pointer;
    bool is_threads = target_mapping(examination->target, thread_pointer) == mapping && below && !below->readable;
    FOR_EACH (frame, frames)
        if (frame->interrupted)
            return false;
    return !examination->stack.cut_short &&
           (text_equal(last->function, "_start") ||
            (is_threads && !last->user && !text_equal(last->function, "__start_context")));
}

// An array of variable length ends with its block, while its function goes on.
static bool has_frame_of_varying_size(struct examination *examination)
{
    const struct frames *frames = report_frames(examination->report);
    for (size_t i = 0; i < frames->count && i < FRAMES_MAX; i++) {
        const struct activation *activation =
            frames->items[i].user ? activation_at(examination, frames->items[i].depth) : NULL;
        for (size_t node = 0; activation && node < activation->graph->root; node++) {
            const struct stack_height *height = &activation->graph->nodes[node].stack_pointer;
            if (height->is_known && height->unknown_change != activation->graph->root)
                return true;
        }
    }
    return false;
}

// The address lies in the frame of a call that is running, but the pointer cannot have come from that call. Nor from
// its callee, whose arguments may lie there, nor from running on past the end of an array.
static bool is_reused_by_stranger(struct examination *examination, uint64_t address)
{
    uint64_t pointer = address - examination->source_offset;
    bool callee_may_point = false;
    for (size_t depth = 0; depth < examination->stack.frames.count && depth < FRAMES_MAX; depth++) {
        struct activation *call = activation_at(examination, depth);
        if (!activation_is_traceable(call) || !call->graph->function || slot_may_be_overrun(call, address, 1))
            return false;
        bool may_point = slot_ever_escapes(call, address) || slot_ever_escapes(call, pointer);
        if (address < call->frame_address)
            return !may_point && !callee_may_point;
        if (pointer < call->frame_address && may_point)
            return false;
        callee_may_point = may_point;
    }
    return false;
}

void examine_dead_frame(struct examination *examination)
{
    struct report *report = examination->report;
    uint64_t address = examination->fault_source ? examination->fault_source : examination->word.address;
    if (!address || !examination->is_source_pointed_to || !examination->stack.frames.count ||
        !report_frames(report)->count)
        return;
    uint64_t top = examination->stack.frames.items[0].registers.values[REGISTER_SP];
    const struct mapping *mapping = target_mapping(examination->target, top);
    if (!mapping || address < mapping->start || address >= mapping->end)
        return;
    bool is_unowned = address < top - RED_ZONE || is_reused_by_stranger(examination, address);
    if (is_unowned && is_whole_stack(examination, mapping) && !has_frame_of_varying_size(examination))
        report->seen.dead_frame = (struct seen_dead_frame){report->witness, address};
}
