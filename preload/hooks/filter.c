#include "preload/hooks/filter.h"

#include "preload/arch/processor.h"

#include <linux/seccomp.h>
#include <stdbool.h>
#include <stddef.h>

// What the accumulator may hold on the way to an instruction. Jumps only go forward, so one pass finds them all.
enum { HOLDS_NUMBER = 1, HOLDS_ARCHITECTURE = 2, HOLDS_ANYTHING = 4 };

static enum filter_verdict return_verdict(struct sock_filter step)
{
    uint32_t action = BPF_RVAL(step.code) == BPF_K ? step.k & SECCOMP_RET_ACTION_FULL : SECCOMP_RET_KILL;
    if (action == SECCOMP_RET_ALLOW || action == SECCOMP_RET_LOG)
        return FILTER_ALLOWS;
    return action == SECCOMP_RET_ERRNO ? FILTER_REFUSES : FILTER_STRIKES;
}

static bool jump_is_taken(struct sock_filter step, uint32_t value)
{
    if (BPF_OP(step.code) == BPF_JSET)
        return value & step.k;
    return value == step.k ? BPF_OP(step.code) != BPF_JGT : value > step.k && BPF_OP(step.code) != BPF_JEQ;
}

// Those of `holds` with which a conditional jump can go that way.
static uint8_t jump_passes(struct sock_filter step, uint8_t holds, uint32_t number, bool way)
{
    if (BPF_SRC(step.code) != BPF_K)
        return holds;
    return holds & (uint8_t)(HOLDS_ANYTHING | (jump_is_taken(step, number) == way ? HOLDS_NUMBER : 0) |
                             (jump_is_taken(step, SECCOMP_ARCHITECTURE) == way ? HOLDS_ARCHITECTURE : 0));
}

static uint8_t step_leaves(struct sock_filter step)
{
    bool is_load = step.code == (BPF_LD | BPF_W | BPF_ABS);
    if (is_load && step.k == offsetof(struct seccomp_data, nr))
        return HOLDS_NUMBER;
    return is_load && step.k == offsetof(struct seccomp_data, arch) ? HOLDS_ARCHITECTURE : HOLDS_ANYTHING;
}

enum filter_verdict filter_worst_verdict(const struct sock_fprog *filter, uint32_t number)
{
    uint8_t holds[BPF_MAXINSNS + UINT8_MAX + 1] = {HOLDS_ANYTHING};
    enum filter_verdict worst = FILTER_ALLOWS;
    for (uint32_t at = 0; at < filter->len; at++) {
        struct sock_filter step = filter->filter[at];
        uint8_t *next = &holds[at + 1];
        if (!holds[at])
            continue;
        if (BPF_CLASS(step.code) == BPF_RET) {
            worst = return_verdict(step) > worst ? return_verdict(step) : worst;
        } else if (BPF_CLASS(step.code) != BPF_JMP) {
            next[0] |= step_leaves(step);
        } else if (BPF_OP(step.code) != BPF_JA) {
            next[step.jt] |= jump_passes(step, holds[at], number, true);
            next[step.jf] |= jump_passes(step, holds[at], number, false);
        } else if (step.k < filter->len - at) {
            next[step.k] |= holds[at];
        }
    }
    return worst;
}
