#include "core/flow/name/site.h"

#include "core/runtime/glibc/thread_storage.h"
#include "core/stack/machine.h"

bool site_open(struct examination *examination, int index, struct site *site)
{
    const struct report *report = examination->report;
    const struct frames *frames = report_frames(report);
    if (index < 0 || !frames->items[index].file || frame_is_script(&frames->items[index]))
        return false;
    const struct frame *frame = &frames->items[index];
    const struct stack_frame *physical = &examination->stack.frames.items[frame->depth];
    *site = (struct site){.examination = examination, .frame = frame};
    struct machine *machine = &site->machine;
    if (!stack_machine(&examination->stack, physical, machine))
        return false;
    machine->thread_block_find = glibc_thread_block;
    machine->thread_pointer = examination->target->threads.items[0].thread_pointer;
    const struct places *places = module_places(machine->image->module, machine->address);
    if (frame->inline_depth >= places->count || !places->items[frame->inline_depth].scopes)
        return false;
    site->place = &places->items[frame->inline_depth];
    site->activation = activation_at(examination, frame->depth);
    if (!site->activation)
        return true;

    const struct instruction *instruction = activation_instruction(site->activation, site->activation->node);
    // For the last byte of a tail call, the compiler says what outlives the registers.
    if (physical->is_tail_call && !register_is_known(&machine->registers, REGISTER_SP))
        machine->address += instruction->size - 1;
    // A call that went nowhere changed no register, so the variables are where they were before it.
    if (!physical->is_exact && !site->activation->is_in_call) {
        machine->address = instruction->address - machine->image->bias;
        machine->is_at_call = false;
    }
    return true;
}
