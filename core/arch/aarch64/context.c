// Registers as the kernel saves them: in signal frames, for ptrace and in cores.
#include "core/arch/aarch64/aarch64.h"

#include <errno.h>
#include <string.h>
#include <sys/syscall.h>

// Words of an mcontext_t. The record of the syndrome, if there is one, follows that of the vector registers.
enum { FAULT_ADDRESS = 0, FIRST_REGISTER = 1, SYNDROME_HEADER = 102, SYNDROME = 103 };
enum { SYSTEM_CALL_NUMBER = 8 };

enum { CLASS_FETCH = 0x20, CLASS_MISALIGNED_PC = 0x22, CLASS_DATA = 0x24 };
enum { IS_WRITE = 1 << 6, IS_CACHE_MAINTENANCE = 1 << 8, STATUS_MASK = 0x3f, STATUS_MISALIGNED = 0x21 };

static struct registers registers_from(const uint64_t *words)
{
    struct registers registers = {.known = REGISTERS_GENERAL};
    memcpy(registers.values, words, (REGISTER_PC + 1) * sizeof *words);
    return registers;
}

struct registers aarch64_registers_from_mcontext(const uint64_t words[MCONTEXT_WORDS])
{
    return registers_from(words + FIRST_REGISTER);
}

static uint64_t syndrome_of(const uint64_t words[MCONTEXT_WORDS])
{
    return (uint32_t)words[SYNDROME_HEADER] == ESR_MAGIC ? words[SYNDROME] : 0;
}

static unsigned class_of(uint64_t syndrome)
{
    return syndrome >> 26 & 0x3f;
}

static bool is_misalignment(uint64_t syndrome)
{
    return class_of(syndrome) == CLASS_MISALIGNED_PC ||
           (class_of(syndrome) == CLASS_DATA && (syndrome & STATUS_MASK) == STATUS_MISALIGNED);
}

enum page_fault aarch64_mcontext_page_fault(const uint64_t words[MCONTEXT_WORDS])
{
    uint64_t syndrome = syndrome_of(words);
    if (class_of(syndrome) == CLASS_FETCH)
        return PAGE_FAULT_FETCH;
    if (class_of(syndrome) != CLASS_DATA || is_misalignment(syndrome))
        return PAGE_FAULT_UNKNOWN;
    return (syndrome & IS_WRITE) && !(syndrome & IS_CACHE_MAINTENANCE) ? PAGE_FAULT_WRITE : PAGE_FAULT_READ;
}

siginfo_t aarch64_mcontext_last_trap(const uint64_t words[MCONTEXT_WORDS])
{
    uint64_t syndrome = syndrome_of(words);
    uint64_t address =
        class_of(syndrome) == CLASS_MISALIGNED_PC ? words[FIRST_REGISTER + REGISTER_PC] : words[FAULT_ADDRESS];
    if (is_misalignment(syndrome))
        return (siginfo_t){.si_signo = SIGBUS, .si_code = BUS_ADRALN, .si_addr = (void *)address};
    if (aarch64_mcontext_page_fault(words) != PAGE_FAULT_UNKNOWN)
        return (siginfo_t){.si_signo = SIGSEGV, .si_code = SEGV_MAPERR, .si_addr = (void *)address};
    return (siginfo_t){0};
}

struct registers aarch64_registers_from_user_regs(const uint64_t words[USER_REGS_WORDS], uint64_t *thread_pointer,
                                                  int64_t *system_call)
{
    *thread_pointer = 0;
    *system_call = (int64_t)words[SYSTEM_CALL_NUMBER];
    return registers_from(words);
}

// The result has taken the place of the first argument, so that is had from before the stop, if all the rest agrees.
bool aarch64_user_regs_restart_call(uint64_t words[USER_REGS_WORDS], const struct waiting_call *before_stop)
{
    bool is_same_call = (int64_t)words[SYSTEM_CALL_NUMBER] == before_stop->number &&
                        words[REGISTER_SP] == before_stop->stack_pointer &&
                        words[REGISTER_PC] == before_stop->counter &&
                        memcmp(words + 1, before_stop->arguments + 1, sizeof before_stop->arguments - WORD_SIZE) == 0;
    // close has already released its descriptor.
    if (!is_same_call || before_stop->number == SYS_close || (int64_t)words[REGISTER_RESULT] != -EINTR)
        return false;
    words[REGISTER_FIRST_ARGUMENT] = before_stop->arguments[0];
    words[REGISTER_PC] -= SYSTEM_CALL_SIZE;
    return true;
}
