#include "core/target/stopped_thread.h"

#include "core/target/proc.h"

#include <elf.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>

// A 32-bit thread has a smaller set, and is then listed without a stack.
bool user_regs_read(int tid, uint64_t words[USER_REGS_WORDS])
{
    struct iovec set = {words, USER_REGS_WORDS * sizeof *words};
    if (ptrace(PTRACE_GETREGSET, tid, (void *)NT_PRSTATUS, &set) != 0)
        return false;
    if (set.iov_len != USER_REGS_WORDS * sizeof *words)
        memset(words, 0, USER_REGS_WORDS * sizeof *words);
    return true;
}

bool user_regs_write(int tid, const uint64_t words[USER_REGS_WORDS])
{
    return ptrace(PTRACE_SETREGSET, tid, (void *)NT_PRSTATUS,
                  &(struct iovec){(void *)words, USER_REGS_WORDS * sizeof *words}) == 0;
}

int stop_held_signal(int status)
{
    return status >> 16 ? 0 : WSTOPSIG(status);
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

void stopped_thread_read_sets(struct arena *arena, struct target_thread *thread)
{
    struct register_set *sets = arena_alloc(arena, REGISTER_SETS_MAX * sizeof *sets);
    thread->register_sets = sets;
    for (size_t i = 0; i < REGISTER_SETS_MAX && architecture.register_set_types[i]; i++) {
        uint32_t type = architecture.register_set_types[i];
        uint8_t bytes[REGISTER_SET_BYTES_MAX];
        struct iovec set = {bytes, sizeof bytes};
        if (ptrace(PTRACE_GETREGSET, thread->tid, (void *)(uintptr_t)type, &set) == 0)
            *sets++ = (struct register_set){type, set.iov_len, arena_copy(arena, bytes, set.iov_len)};
    }
}

bool stopped_thread_restart_call(int tid, const struct waiting_call *before_stop)
{
    uint64_t words[USER_REGS_WORDS];
    return user_regs_read(tid, words) && architecture.user_regs_restart_call(words, before_stop) &&
           user_regs_write(tid, words);
}
