#include "core/flow/name/site.h"

#include "core/runtime/glibc/thread_storage.h"
#include "core/stack/machine.h"

enum { CHEAP_FUNCTION_BYTES_MAX = 16 << 10 };

static bool place_open(struct examination *examination, int index, struct site *site)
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
    return true;
}

static void code_open(struct site *site)
{
    const struct stack_frame *physical = &site->examination->stack.frames.items[site->frame->depth];
    struct machine *machine = &site->machine;
    site->activation = activation_at(site->examination, site->frame->depth);
    if (!site->activation)
        return;

    const struct instruction *instruction = activation_instruction(site->activation, site->activation->node);
    // For the last byte of a tail call, the compiler says what outlives the registers.
    if (physical->is_tail_call && !register_is_known(&machine->registers, REGISTER_SP))
        machine->address += instruction->size - 1;
    // A call that went nowhere changed no register, so the variables are where they were before it.
    if (!physical->is_exact && !site->activation->is_in_call) {
        machine->address = instruction->address - machine->image->bias;
        machine->is_at_call = false;
    }
}

bool site_open(struct examination *examination, int index, struct site *site)
{
    if (!place_open(examination, index, site))
        return false;
    code_open(site);
    return true;
}

bool site_open_cheaply(struct examination *examination, int index, struct site *site)
{
    if (!place_open(examination, index, site))
        return false;
    size_t depth = site->frame->depth;
    const struct stack_frame *physical = &examination->stack.frames.items[depth];
    const struct frame *culprit = examination->report->culprit;
    uint64_t start, end;
    bool is_large = stepper_function_range(examination->stepper, stack_frame_address(physical), &start, &end) &&
                    end - start > CHEAP_FUNCTION_BYTES_MAX;
    bool is_in_plain_call = depth > 1 && !physical->is_exact && !physical->is_tail_call;
    if (!is_large || !is_in_plain_call || (culprit && depth == culprit->depth))
        code_open(site);
    return true;
}
