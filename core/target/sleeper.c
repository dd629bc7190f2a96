#include "core/target/sleeper.h"

#include "core/base/text.h"
#include "core/target/proc.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { STACK_COPY_BYTES = 64 << 10 };

struct waiting_call waiting_call_read(int tid)
{
    SCOPED_ARENA(arena);
    struct waiting_call call = {.number = -1};
    char *text = proc_read(arena, "/proc/%d/task/%d/syscall", tid, tid).text;
    if (!isdigit((unsigned char)*text))
        return call;
    call.number = strtol(text, &text, 10);
    for (size_t i = 0; i < COUNT_OF(call.arguments); i++)
        call.arguments[i] = strtoull(text, &text, 16);
    call.stack_pointer = strtoull(text, &text, 16);
    call.counter = strtoull(text, &text, 16);
    return call;
}

bool call_survives_stop(const struct waiting_call *call)
{
    return text_among(system_call_name(call->number),
                      "futex nanosleep clock_nanosleep restart_syscall wait4 waitid poll "
                      "ppoll select pselect6 pause rt_sigsuspend");
}

static uint64_t robust_list_of(int tid)
{
    uint64_t head = 0;
    size_t size;
    return syscall(SYS_get_robust_list, tid, &head, &size) == 0 ? head : 0;
}

// glibc has kept a thread's list of robust mutexes at the same distance from its pointer in every version.
static uint64_t thread_pointer_of(int tid)
{
    uint64_t head = robust_list_of(tid), own_head = robust_list_of(0);
    return head && own_head ? head - own_head + own_thread_pointer() : 0;
}

bool sleeper_read(struct arena *arena, int tid, int memory, const struct waiting_call *call,
                  struct target_thread *thread, struct stack_copy *stack)
{
    SCOPED_ARENA(scratch);
    const char *sleeps = proc_status_field(scratch, tid, "voluntary_ctxt_switches");
    struct waiting_call before = waiting_call_read(tid);
    uint8_t *bytes = arena_alloc(scratch, STACK_COPY_BYTES);
    uint64_t start = call->stack_pointer - RED_ZONE;
    ssize_t size = pread(memory, bytes, STACK_COPY_BYTES, (off_t)start);
    struct waiting_call after = waiting_call_read(tid);
    if (memcmp(call, &before, sizeof before) != 0 || memcmp(call, &after, sizeof after) != 0 ||
        !text_equal(sleeps, proc_status_field(scratch, tid, "voluntary_ctxt_switches")))
        return false;
    size = size > 0 ? size : 0;
    *stack = (struct stack_copy){start, (size_t)size, arena_copy(arena, bytes, (size_t)size)};
    *thread = (struct target_thread){.tid = tid, .thread_pointer = thread_pointer_of(tid), .system_call = call->number};
    register_set(&thread->registers, REGISTER_SP, call->stack_pointer);
    register_set(&thread->registers, REGISTER_PC, call->counter);
    return true;
}
