// The debug registers, which ptrace shows as two register sets: one for data, and one for code.
#include "core/arch/aarch64/aarch64.h"

#include <elf.h>
#include <stddef.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

enum { ENABLED = 1, IN_USER_CODE = 2 << 1, ON_LOADS = 1 << 3, ON_STORES = 2 << 3, BYTE_MASK_SHIFT = 5 };
enum { SLOT_COUNT_MASK = 0xff };

// The start of the kernel's user_hwdebug_state.
struct debug_registers {
    uint32_t capabilities, padding;
    struct {
        uint64_t address;
        uint32_t control, padding;
    } slots[WATCHPOINT_COUNT];
};

static uint32_t control_for(const struct watchpoint *point)
{
    static const uint32_t accesses[] = {
        [WATCH_STORES] = ON_STORES, [WATCH_ACCESSES] = ON_LOADS | ON_STORES, [WATCH_EXECUTION] = 0};
    unsigned size = point->sort == WATCH_EXECUTION ? INSTRUCTION_MAX : point->size;
    return ENABLED | IN_USER_CODE | accesses[point->sort] | ((1U << size) - 1) << BYTE_MASK_SHIFT;
}

// A processor has at least two. A point beyond the last is not watched.
static size_t slot_count(int tid, uintptr_t set)
{
    static size_t counts[2]; // the same for every thread
    size_t *count = &counts[set == NT_ARM_HW_BREAK];
    if (!*count) {
        struct debug_registers registers = {0};
        ptrace(PTRACE_GETREGSET, tid, (void *)set,
               &(struct iovec){&registers, offsetof(struct debug_registers, slots)});
        *count = registers.capabilities & SLOT_COUNT_MASK;
    }
    return *count < WATCHPOINT_COUNT ? *count : WATCHPOINT_COUNT;
}

// Each point keeps its slot, also while it is unused, for the kernel checks a new address against the old size.
static bool register_set_write(int tid, const struct watchpoint points[WATCHPOINT_COUNT], bool is_for_code)
{
    struct debug_registers registers = {0};
    uintptr_t set = is_for_code ? NT_ARM_HW_BREAK : NT_ARM_HW_WATCH;
    size_t count = 0, slots = slot_count(tid, set);
    for (int i = 0; i < WATCHPOINT_COUNT && count < slots; i++) {
        if ((points[i].sort == WATCH_EXECUTION) != is_for_code)
            continue;
        registers.slots[count].address = points[i].address;
        registers.slots[count++].control = points[i].address ? control_for(&points[i]) : 0;
    }
    size_t size = offsetof(struct debug_registers, slots) + slots * sizeof *registers.slots;
    return slots && ptrace(PTRACE_SETREGSET, tid, (void *)set, &(struct iovec){&registers, size}) == 0;
}

bool aarch64_watchpoints_set(int tid, const struct watchpoint points[WATCHPOINT_COUNT])
{
    return register_set_write(tid, points, false) && register_set_write(tid, points, true);
}

// The address lies in the access, and not above the last watched byte of it. So the first point that ends above it was
// touched. Any other that was will trap when the instruction runs again.
static unsigned first_touched(const struct watchpoint points[WATCHPOINT_COUNT], unsigned among, uint64_t address)
{
    int first = -1;
    for (int i = 0; i < WATCHPOINT_COUNT; i++)
        if (among >> i & 1 && points[i].address + points[i].size > address &&
            (first < 0 || points[i].address < points[first].address))
            first = i;
    return first < 0 ? among : 1U << first;
}

// The kernel gives only an address. A point for all accesses traps on whatever one for stores does.
unsigned aarch64_watchpoints_hit(int tid, const struct watchpoint points[WATCHPOINT_COUNT])
{
    siginfo_t info;
    if (ptrace(PTRACE_GETSIGINFO, tid, NULL, &info) != 0)
        return 0;
    unsigned hits[] = {[WATCH_STORES] = 0, [WATCH_ACCESSES] = 0, [WATCH_EXECUTION] = 0};
    for (int i = 0; i < WATCHPOINT_COUNT; i++)
        if (points[i].address && (points[i].sort != WATCH_EXECUTION || points[i].address == (uint64_t)info.si_addr))
            hits[points[i].sort] |= 1U << i;
    if (hits[WATCH_EXECUTION])
        return hits[WATCH_EXECUTION];
    unsigned among = hits[WATCH_ACCESSES] ? hits[WATCH_ACCESSES] : hits[WATCH_STORES];
    return first_touched(points, among, address_untagged((uint64_t)info.si_addr));
}
