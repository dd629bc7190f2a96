// What a row of hidden frames says of them.
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/render/writer.h"
#include "core/report/interpreter.h"

// That an interpreter's own code lies between a script's frames, and libc's start-up below them, goes without saying.
bool frames_go_without_saying(const struct frames *frames, size_t start, size_t end)
{
    bool is_beside_script = (start && frame_is_script(&frames->items[start - 1])) ||
                            (end < frames->count && frame_is_script(&frames->items[end]));
    for (const struct frame *frame = frames->items + start; frame < frames->items + end; frame++) {
        bool is_start_up = end == frames->count && frame->module &&
                           (path_is_libc(frame->module) || text_equal(frame->function, "_start"));
        if (!frame->interpreter && !is_start_up && frame_role(frame) != FRAME_IS_GLUE)
            return false;
    }
    return is_beside_script;
}

static const char *frame_owner(struct writer *writer, const struct frame *frame)
{
    if (text_contains(frame->file, "/c++/"))
        return "the C++ library";
    // Code that is linked or inlined into the program is better known by its source.
    if (frame->file && !frame_is_script(frame) &&
        (frame->inlined || text_equal(frame->module, writer->report->process.executable)))
        return path_name(frame->file);
    FOR_EACH_INTERPRETER (row)
        if ((*row)->package(writer->arena, frame))
            return (*row)->package(writer->arena, frame);
    return frame->module ? path_name(frame->module) : "code without a file";
}

// At most three. A script's packages say more than the libraries that they call.
struct strings frames_owners(struct writer *writer, const struct frames *frames, size_t start, size_t end)
{
    struct strings owners = {0};
    const struct frame *first = frames->items + start, *last = frames->items + end;
    for (const struct frame *frame = last; frame-- > first && owners.count < 3;)
        if (frame_is_script(frame))
            strings_add_once(writer->arena, &owners, frame_owner(writer, frame));
    for (const struct frame *frame = first; frame < last && owners.count < 3; frame++) {
        bool is_start_up = text_equal(frame->function, "_start") && owners.count;
        if (!frame->interpreter && !is_start_up)
            strings_add_once(writer->arena, &owners, frame_owner(writer, frame));
    }
    if (!owners.count)
        VECTOR_PUSH(writer->arena, &owners, "the interpreter");
    return owners;
}
