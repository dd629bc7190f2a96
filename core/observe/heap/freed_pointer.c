#include "core/flow/slice/term_value.h"
#include "core/observe/heap/heap.h"
#include "core/report/allocator.h"

enum { GLIBC_BLOCK_ALIGNMENT = 2 * WORD_SIZE };

static bool is_local_or_global(struct examination *examination, uint64_t address)
{
    FOR_EACH (frame, &examination->stack.frames)
        if (address >= frame->registers.values[REGISTER_SP] && address < frame->frame_address &&
            frame->frame_address - frame->registers.values[REGISTER_SP] <= examination->stack.largest_frame)
            return true;
    return space_image_at(examination->space, address) || space_variable_at(examination->space, address).name;
}

void examine_freed_pointer(struct examination *examination)
{
    struct report *report = examination->report;
    // A wild pointer faults, so one that glibc has had a word for at least leads into memory.
    if (!report->seen.abort.check || report->seen.freed_pointer.where || report->culprit_index < 0 ||
        !(allocator_role(report->seen.calls.callee) & ALLOCATOR_TAKES))
        return;
    struct activation *caller = activation_at(examination, report->culprit->depth);
    struct cell first_argument = cell_of_register(architecture.argument_registers[0]);
    uint64_t pointer;
    if (!activation_is_traceable(caller))
        return;
    caller->passes_only_registers = true;
    if (!term_present_value(caller, term_before(caller, caller->node, first_argument), WORD_SIZE, &pointer))
        return;
    bool is_foreign = pointer % GLIBC_BLOCK_ALIGNMENT || is_local_or_global(examination, pointer);
    report->seen.freed_pointer = (struct seen_freed_pointer){report->witness, is_foreign};
}
