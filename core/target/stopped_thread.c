#include "core/target/stopped_thread.h"

#include "core/target/process.h"

#include <ctype.h>
#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

// A 32-bit thread has a smaller set, and is then listed without a stack.
static bool user_regs_read(int tid, uint64_t words[USER_REGS_WORDS])
{
    struct iovec set = {words, USER_REGS_WORDS * sizeof *words};
    if (ptrace(PTRACE_GETREGSET, tid, (void *)NT_PRSTATUS, &set) != 0)
        return false;
    if (set.iov_len != USER_REGS_WORDS * sizeof *words)
        memset(words, 0, USER_REGS_WORDS * sizeof *words);
    return true;
}

bool thread_registers_read(int tid, struct registers *registers)
{
    uint64_t words[USER_REGS_WORDS];
    if (!user_regs_read(tid, words))
        return false;
    *registers = architecture.registers_from_user_regs(words, &(uint64_t){0}, &(int64_t){0});
    return true;
}

bool stopped_thread_read(int tid, struct target_thread *thread)
{
    uint64_t words[USER_REGS_WORDS];
    if (!user_regs_read(tid, words))
        return false;
    *thread = (struct target_thread){.tid = tid};
    thread->registers = architecture.registers_from_user_regs(words, &thread->thread_pointer, &thread->system_call);
    if (architecture.thread_pointer_note)
        ptrace(PTRACE_GETREGSET, tid, (void *)(uintptr_t)architecture.thread_pointer_note,
               &(struct iovec){&thread->thread_pointer, sizeof thread->thread_pointer});
    return true;
}

struct waiting_call waiting_call_read(int tid)
{
    SCOPED_ARENA(arena);
    struct waiting_call call = {.number = -1};
    char *text = proc_read(arena, "/proc/%d/syscall", tid).text;
    if (!isdigit((unsigned char)*text))
        return call;
    call.number = strtol(text, &text, 10);
    for (size_t i = 0; i < COUNT_OF(call.arguments); i++)
        call.arguments[i] = strtoull(text, &text, 16);
    call.stack_pointer = strtoull(text, &text, 16);
    call.counter = strtoull(text, &text, 16);
    return call;
}

bool stopped_thread_restart_call(int tid, const struct waiting_call *before_stop)
{
    uint64_t words[USER_REGS_WORDS];
    return user_regs_read(tid, words) && architecture.user_regs_restart_call(words, before_stop) &&
           ptrace(PTRACE_SETREGSET, tid, (void *)NT_PRSTATUS, &(struct iovec){words, sizeof words}) == 0;
}
