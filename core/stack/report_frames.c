#include "core/stack/report_frames.h"

#include "core/base/path.h"
#include "core/debuginfo/names.h"
#include "core/stack/code.h"

// The name that the caller used: libc's own frames may be nameless, or named for a processor.
static const char *callee_name(struct examination *examination, const struct stack_frame *frame)
{
    struct destination destination = {0};
    struct instruction jump;
    if (!frame->is_exact)
        destination = code_callee(examination->space, frame->registers.values[REGISTER_PC]);
    else if (frame->is_tail_call && code_instruction_at(examination->space, stack_frame_address(frame), &jump))
        destination = code_destination(examination->space, &jump);
    return destination.symbol ? name_as_called(examination->arena, destination.symbol) : NULL;
}

// A compiler makes one jump of a condition and the call that ends the function, and keeps only the condition's line.
static void conditional_call_explain(struct examination *examination, const struct frame *frame)
{
    struct instruction jump;
    if (frame->tail_call && frame->line && code_instruction_at(examination->space, frame->address, &jump) &&
        jump.operation == OPERATION_BRANCH)
        report_note(examination->report, "The optimiser made one jump of the condition at %s:%d and the call under it.",
                    path_name(frame->file), frame->line);
}

// The first call of a library's function saves registers there, so that may be where a stack runs out.
static bool is_in_linker_stubs(const struct image *image, uint64_t address)
{
    uint64_t start;
    size_t size;
    return module_section(image->module, ".plt", &start, &size) && address - image->bias - start < size;
}

struct frames frames_from_stack(struct examination *examination, const struct stack_frames *raw)
{
    struct frames frames = {0};
    bool inner_has_lines = true;
    FOR_EACH (entry, raw) {
        uint64_t address = stack_frame_address(entry);
        const struct image *image = space_image_at(examination->space, address);
        bool with_lines = image && policy_wants_lines(&examination->policy, image->module);
        bool is_stub = with_lines && entry->is_exact && is_in_linker_stubs(image, address);
        with_lines &= !is_stub;
        struct frame frame = {
            .address = entry->registers.values[REGISTER_PC],
            .offset = image ? address - image->bias : 0,
            .function = is_stub ? LINKER_STUB_NAME : NULL,
            .tail_call = entry->is_tail_call,
            .interrupted = entry->signal_frame,
            .repeats = entry->repeats,
            .callee = with_lines && !inner_has_lines ? callee_name(examination, entry) : NULL,
            .depth = (size_t)(entry - raw->items),
        };
        const struct places *places = with_lines ? places_look_up(image->module, frame.offset) : NULL;
        if (with_lines)
            places_explain(examination->report, image->module, places);
        size_t first = frames.count;
        if (image)
            frames_resolve(examination->report, &frames, image->module, places, &frame);
        else
            VECTOR_PUSH(examination->arena, &frames, frame);
        conditional_call_explain(examination, &frames.items[first]);
        inner_has_lines = frames.items[frames.count - 1].file;
    }
    frames_drop_hooks(&frames);
    return frames;
}
