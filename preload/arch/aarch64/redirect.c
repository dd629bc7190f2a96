// An empty function has room for one branch, which does not reach the shim. So it leads to a page below the program.
#include "preload/crash/sys.h"

#include <sys/mman.h>

#define RETURN 0xd65f03c0U
#define CALL_TARGET 0xd503245fU // bti c
#define BRANCH 0x14000000U

enum { INSTRUCTION_SIZE = 4, BRANCH_REACH = 128 << 20, BRANCH_OFFSETS = 1 << 26 };

struct far_jump {
    uint32_t code[2];
    uint64_t target;
};

bool function_is_empty(uint64_t address, uint64_t size)
{
    const uint32_t *code = (const uint32_t *)address;
    return (size == sizeof *code && code[0] == RETURN) ||
           (size == 2 * sizeof *code && code[0] == CALL_TARGET && code[1] == RETURN);
}

// The instruction cache does not see stores by itself.
static void code_publish(const void *code)
{
    __asm__ volatile("dc cvau, %0; dsb ish; ic ivau, %0; dsb ish; isb" : : "r"(code) : "memory");
}

void empty_function_redirect(uint64_t address, uint64_t size, uint64_t target, uint64_t module_start)
{
    uint64_t page = sys_page_size(), wanted = (module_start & -page) - page, last = address + size - INSTRUCTION_SIZE;
    if (last - wanted >= BRANCH_REACH || SYS(mmap, wanted, page, PROT_READ | PROT_WRITE,
                                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) != (long)wanted)
        return;
    struct far_jump *jump = (void *)wanted;
    *jump = (struct far_jump){{0x58000050, 0xd61f0200}, target}; // ldr x16, target; br x16
    code_publish(jump);
    if (SYS(mprotect, wanted, page, PROT_READ | PROT_EXEC) != 0)
        return;
    *(uint32_t *)last = BRANCH | (uint32_t)((wanted - last) / INSTRUCTION_SIZE % BRANCH_OFFSETS);
    code_publish((void *)last);
}
