// The debug registers, which ptrace shows as part of a thread's user area.
#include "core/arch/x86_64/x86_64.h"

#include <sys/ptrace.h>
#include <sys/user.h>

enum { STATUS_REGISTER = 6, CONTROL_REGISTER = 7 };

static void *register_offset(int number)
{
    return (void *)(offsetof(struct user, u_debugreg) + (size_t)number * WORD_SIZE);
}

bool x86_64_watchpoints_set(int tid, const struct watchpoint points[WATCHPOINT_COUNT])
{
    static const uint64_t sort_codes[] = {[WATCH_STORES] = 1, [WATCH_ACCESSES] = 3, [WATCH_EXECUTION] = 0};
    static const uint64_t size_codes[WORD_SIZE + 1] = {[2] = 1, [4] = 3, [8] = 2};
    uint64_t control = 0;
    for (int i = 0; i < WATCHPOINT_COUNT; i++) {
        if (!points[i].address)
            continue;
        if (ptrace(PTRACE_POKEUSER, tid, register_offset(i), (void *)points[i].address) != 0)
            return false;
        uint64_t condition = sort_codes[points[i].sort] | size_codes[points[i].size] << 2;
        control |= 1ULL << 2 * i | condition << (16 + 4 * i);
    }
    return ptrace(PTRACE_POKEUSER, tid, register_offset(CONTROL_REGISTER), (void *)control) == 0;
}

unsigned x86_64_watchpoints_hit(int tid, const struct watchpoint points[WATCHPOINT_COUNT])
{
    (void)points;
    long status = ptrace(PTRACE_PEEKUSER, tid, register_offset(STATUS_REGISTER), NULL);
    return status == -1 ? 0 : (unsigned)status & ((1U << WATCHPOINT_COUNT) - 1);
}
