#include "core/observe/fault/go_signal.h"

#include "core/base/text.h"
#include "core/observe/fault/handled.h"

enum { THREADS_MAX = 1024 };

static const char *frame_symbol(struct examination *examination, const struct stack_frame *frame)
{
    uint64_t address = stack_frame_address(frame);
    const struct image *image = space_image_at(examination->space, address);
    const struct symbol *symbol = image ? module_function_at(image->module, address - image->bias) : NULL;
    return symbol ? symbol->name : NULL;
}

// Go's handler returns into sigpanic, as if the faulting instruction had called that. For C code it throws at once.
static bool injected_call_unwind(struct examination *examination)
{
    const struct stack_frames *frames = &examination->stack.frames;
    size_t index = 1;
    while (index + 1 < frames->count &&
           !text_equal(frame_symbol(examination, &frames->items[index]), "runtime.sigpanic"))
        index++;
    if (index + 1 >= frames->count ||
        !text_equal(frame_symbol(examination, &frames->items[index - 1]), "runtime.throw") ||
        !handled_trap_replay(examination))
        return false;
    // Go's code keeps no other register, and its frames have overwritten the red zone of the function that faulted.
    const uint64_t *values = frames->items[index + 1].registers.values;
    struct registers at_fault = {0};
    register_set(&at_fault, REGISTER_PC, values[REGISTER_PC]);
    struct stack_frame place_alone = {.registers = at_fault, .is_exact = true};
    // Where a call would overwrite the link register, Go has made room on the stack to keep that.
    uint64_t bottom = values[REGISTER_SP];
    register_set(&at_fault, REGISTER_SP, bottom + (CALL_PUSH_SIZE ? 0 : 2 * WORD_SIZE));
    register_set(&at_fault, REGISTER_FP, target_word(examination->target, bottom - CALL_PUSH_SIZE - WORD_SIZE));
    if (!CALL_PUSH_SIZE)
        register_set(&at_fault, REGISTER_LINK, target_word(examination->target, bottom));
    examination->stack = stack_unwind(examination->arena, examination->stepper, &at_fault, true);
    examination->stack.frames.items[0] = place_alone;
    return true;
}

static void threads_swap(struct target *target, size_t index)
{
    struct target_thread first = target->threads.items[0];
    target->threads.items[0] = target->threads.items[index];
    target->threads.items[index] = first;
}

// The failed thread waits in its handler while SIGQUIT goes round the others, and the last of them ends the program.
static void failed_thread_find(struct examination *examination)
{
    struct target *target = examination->target;
    struct stack ending = examination->stack;
    target->last_trap = (siginfo_t){0}; // it is the ending thread's
    target->page_fault = PAGE_FAULT_UNKNOWN;
    for (size_t i = 1; i < target->threads.count && i < THREADS_MAX; i++) {
        threads_swap(target, i);
        examination->stack =
            stack_unwind(examination->arena, examination->stepper, &target->threads.items[0].registers, true);
        if (handled_signal_find(examination))
            return;
        threads_swap(target, i);
    }
    examination->stack = ending;
}

void go_signal_find(struct examination *examination)
{
    const struct stack_frames *frames = &examination->stack.frames;
    const struct image *image = space_image_at(examination->space, stack_frame_address(frames->items));
    if (examination->target->signal.si_signo != SIGABRT || !image || !module_is_go(image->module) ||
        injected_call_unwind(examination))
        return;
    FOR_EACH (frame, frames) {
        if (frame->signal_frame) {
            failed_thread_find(examination);
            return;
        }
    }
}
