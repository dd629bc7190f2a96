#include "tests/unit/own_process.h"

#include <ucontext.h>

SUITE(stack);

enum { DEPTH_MAX = 1500 };

static uint64_t frame_addresses[DEPTH_MAX]; // from the innermost
static volatile int returns;

static __attribute__((noinline)) void recurse(size_t left, void (*check)(struct stack *))
{
    frame_addresses[left] = (uint64_t)__builtin_dwarf_cfa();
    if (left) {
        recurse(left - 1, check);
    } else {
        static ucontext_t context;
        getcontext(&context);
        struct stack stack = own_stack(own_space(), &context);
        check(&stack);
    }
    returns++;
}

static void short_recursion_check(struct stack *stack)
{
    for (size_t i = 0; i <= 10; i++) {
        const struct stack_frame *frame = &stack->frames.items[i];
        cr_assert(frame->position == i && !frame->repeats);
        cr_assert_eq(frame->frame_address, frame_addresses[i]);
        cr_assert_eq(frame[1].registers.values[REGISTER_SP], frame_addresses[i]);
    }
    cr_assert_null(stack->cut_short);
}

Test(stack, each_frame_of_a_recursion_has_its_own_registers)
{
    recurse(10, short_recursion_check);
}

static void long_recursion_check(struct stack *stack)
{
    cr_assert_eq(stack->frames.items[1].repeats, DEPTH_MAX - 1);
    cr_assert_eq(stack->frames.items[2].position, DEPTH_MAX);
    uint64_t seed = 1;
    struct stack_frame frame;
    for (int round = 0; round < 500; round++) {
        size_t position = random_below(&seed, DEPTH_MAX);
        if (!stack_frame_at(stack, position, &frame) || frame.position != position ||
            frame.frame_address != frame_addresses[position])
            cr_assert_fail("frame %zu", position);
    }
    cr_assert(stack_frame_at(stack, stack->depth - 1, &frame) && !stack_frame_at(stack, stack->depth, &frame));
}

Test(stack, a_long_recursion_is_listed_once_and_still_has_every_frame)
{
    recurse(DEPTH_MAX - 1, long_recursion_check);
}

static void interrupted_check(struct stack *stack)
{
    size_t interrupted = 0;
    FOR_EACH (frame, &stack->frames) {
        interrupted += frame->signal_frame != 0;
        cr_assert_eq(frame->is_exact, frame->signal_frame != 0);
        cr_assert_eq(frame->registers.vectors != NULL, frame->signal_frame != 0);
    }
    cr_assert(interrupted == 1 && !stack->cut_short);
}

static void handler(int number)
{
    (void)number;
    recurse(0, interrupted_check);
}

Test(stack, only_an_interrupted_frame_has_all_its_registers)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler}, NULL);
    raise(SIGUSR1);
    cr_assert_eq(returns, 1);
}

Test(stack, one_that_leads_nowhere_is_cut_short)
{
    static uint64_t garbage[8] = {0x4141414141414141};
    struct registers registers = {.known = REGISTERS_GENERAL};
    registers.values[REGISTER_SP] = (uint64_t)garbage;
    struct stack stack = stack_unwind(test_arena(), stepper_create(own_space()), &registers, true);
    cr_assert_eq(stack.depth, 1);
    cr_assert_not_null(stack.cut_short);
}
