// Registers as the kernel saves them: in signal frames, for ptrace and in cores.
#include "core/arch/x86_64/x86_64.h"

#include <errno.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/ucontext.h>
#include <sys/user.h>

enum {
    TRAP_DIVIDE = 0,
    TRAP_BREAKPOINT = 3,
    TRAP_OPCODE = 6,
    TRAP_STACK = 12,
    TRAP_PROTECTION = 13,
    TRAP_PAGE_FAULT = 14
};
enum { ERROR_WRITE = 2, ERROR_FETCH = 16 };

struct registers x86_64_registers_from_mcontext(const uint64_t words[MCONTEXT_WORDS])
{
    static const int order[REGISTER_COUNT] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                              REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                              REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
    struct registers registers = {.known = REGISTERS_GENERAL};
    for (int i = 0; i < REGISTER_COUNT; i++)
        registers.values[i] = words[order[i]];
    return registers;
}

enum page_fault x86_64_mcontext_page_fault(const uint64_t words[MCONTEXT_WORDS])
{
    if (words[REG_TRAPNO] != TRAP_PAGE_FAULT)
        return PAGE_FAULT_UNKNOWN;
    if (words[REG_ERR] & ERROR_FETCH)
        return PAGE_FAULT_FETCH;
    return words[REG_ERR] & ERROR_WRITE ? PAGE_FAULT_WRITE : PAGE_FAULT_READ;
}

siginfo_t x86_64_mcontext_last_trap(const uint64_t words[MCONTEXT_WORDS])
{
    switch (words[REG_TRAPNO]) {
    case TRAP_DIVIDE:
        return (siginfo_t){.si_signo = SIGFPE, .si_code = FPE_INTDIV, .si_addr = (void *)words[REG_RIP]};
    case TRAP_BREAKPOINT:
        return (siginfo_t){.si_signo = SIGTRAP, .si_code = SI_KERNEL};
    case TRAP_OPCODE:
        return (siginfo_t){.si_signo = SIGILL, .si_code = ILL_ILLOPN, .si_addr = (void *)words[REG_RIP]};
    case TRAP_STACK:
        return (siginfo_t){.si_signo = SIGBUS, .si_code = SI_KERNEL};
    case TRAP_PROTECTION:
        return (siginfo_t){.si_signo = SIGSEGV, .si_code = SI_KERNEL};
    case TRAP_PAGE_FAULT:
        return (siginfo_t){.si_signo = SIGSEGV, .si_code = SEGV_MAPERR, .si_addr = (void *)words[REG_CR2]};
    default:
        return (siginfo_t){0};
    }
}

struct registers x86_64_registers_from_user_regs(const uint64_t words[USER_REGS_WORDS], uint64_t *thread_pointer,
                                                 int64_t *system_call)
{
    struct user_regs_struct user;
    _Static_assert(sizeof user == USER_REGS_WORDS * sizeof *words, "the kernel's layout");
    memcpy(&user, words, sizeof user);
    *thread_pointer = user.fs_base;
    *system_call = (int64_t)user.orig_rax;
    return (struct registers){{user.rax, user.rdx, user.rcx, user.rbx, user.rsi, user.rdi, user.rbp, user.rsp, user.r8,
                               user.r9, user.r10, user.r11, user.r12, user.r13, user.r14, user.r15, user.rip},
                              REGISTERS_GENERAL,
                              NULL};
}

bool x86_64_user_regs_restart_call(uint64_t words[USER_REGS_WORDS], const struct waiting_call *before_stop)
{
    (void)before_stop;
    enum { RESTART_UNLESS_HANDLED = 514 }; // the kernel's ERESTARTNOHAND
    uint64_t *result = &words[offsetof(struct user_regs_struct, rax) / sizeof *words];
    int64_t call = (int64_t)words[offsetof(struct user_regs_struct, orig_rax) / sizeof *words];
    // close has already released its descriptor.
    if (call < 0 || call == SYS_close || (int64_t)*result != -EINTR)
        return false;
    *result = (uint64_t)-RESTART_UNLESS_HANDLED;
    return true;
}

struct waiting_call x86_64_user_regs_finished_call(const uint64_t words[USER_REGS_WORDS], int64_t *result)
{
    struct user_regs_struct user;
    memcpy(&user, words, sizeof user);
    *result = (int64_t)user.rax;
    return (struct waiting_call){
        (int64_t)user.orig_rax, {user.rdi, user.rsi, user.rdx, user.r10, user.r8, user.r9}, user.rsp, user.rip};
}

void x86_64_user_regs_redo_call(uint64_t words[USER_REGS_WORDS], const struct waiting_call *call, int64_t result)
{
    struct user_regs_struct user;
    memcpy(&user, words, sizeof user);
    user.orig_rax = UINT64_MAX; // or the kernel might restart it as well
    user.rax = (uint64_t)(call ? call->number : result);
    if (call) {
        user.rip -= SYSTEM_CALL_SIZE;
        user.rdi = call->arguments[0];
        user.rsi = call->arguments[1];
        user.rdx = call->arguments[2];
        user.r10 = call->arguments[3];
        user.r8 = call->arguments[4];
        user.r9 = call->arguments[5];
    }
    memcpy(words, &user, sizeof user);
}
