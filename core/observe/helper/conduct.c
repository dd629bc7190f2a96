#include "core/observe/helper/conduct.h"

#include "core/attribute/helpers.h"
#include "core/stack/conduct.h"

static unsigned frame_conduct(struct examination *examination, const struct frame *frame)
{
    // A caller's address is that of the next instruction, which may be another function's, but not another module's.
    const struct image *image = frame->module ? space_image_at(examination->space, frame->address - 1) : NULL;
    if (!image)
        return 0;
    const struct places *places = frame->file ? module_places(image->module, frame->offset) : NULL;
    if (places && frame->inline_depth < places->count)
        return place_conduct(image->module, &places->items[frame->inline_depth], frame->inlined, frame->offset);
    uint64_t start, end;
    if (!stepper_function_range(examination->stepper, frame->offset + image->bias, &start, &end))
        return 0;
    return code_conduct(image->module, (struct code_range){start - image->bias, end - image->bias}, frame->offset);
}

static void stack_examine(struct examination *examination, const struct frames *frames)
{
    FOR_EACH (frame, frames) {
        frame->conduct = frame->user ? frame_conduct(examination, frame) : 0;
        if (frame->user && !(frame->conduct & CONDUCT_HELPS_DIRECT_CALLER))
            return;
    }
}

void examine_conduct(struct examination *examination)
{
    const struct origin *thrown = report_origin(examination->report, ROLE_THROWN);
    if (!report_may_be_deliberate(examination->report))
        return;
    stack_examine(examination, report_frames(examination->report));
    if (thrown)
        stack_examine(examination, &thrown->frames);
}
