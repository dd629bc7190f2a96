#include "core/trace/watchpoints.h"

#include "core/target/proc.h"
#include "core/target/stopped_thread.h"

#include <errno.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#define PERSONALITY_QUERY 0xffffffff

enum { SCOPE_ADMIN_ONLY = 2 };

bool watchpoint_fits(uint64_t address, int size)
{
    return size >= 1 && size <= WORD_SIZE && !(size & (size - 1)) && address % (uint64_t)size == 0;
}

enum trace_result watchpoint_probe(void)
{
    static volatile uint64_t word;
    int pid = traced_fork(0), status = 0;
    if (pid == 0) {
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        raise(SIGUSR1);
        word = 1;
        _exit(0);
    }
    if (pid < 0)
        return TRACE_DENIED;
    struct watchpoint points[WATCHPOINT_COUNT] = {{WATCH_STORES, (uintptr_t)&word, sizeof word}};
    bool has_fired = waitpid(pid, &status, __WALL) == pid && WIFSTOPPED(status) &&
                     architecture.watchpoints_set(pid, points) && ptrace(PTRACE_CONT, pid, NULL, NULL) == 0 &&
                     waitpid(pid, &status, __WALL) == pid && WIFSTOPPED(status) && WSTOPSIG(status) == SIGTRAP;
    if (WIFSTOPPED(status) && kill(pid, SIGKILL) == 0)
        waitpid(pid, NULL, __WALL);
    return has_fired ? TRACE_FINISHED : TRACE_NO_WATCHPOINTS;
}

bool randomisation_turn_off(void)
{
    return personality((unsigned long)personality(PERSONALITY_QUERY) | ADDR_NO_RANDOMIZE) >= 0;
}

// A service's seccomp filter may kill for a call of ptrace, and does not bind the shell that `why` is typed in.
bool watching_is_ruled_out(void)
{
    int scope = ptrace_scope();
    if (scope > SCOPE_ADMIN_ONLY || (scope == SCOPE_ADMIN_ONLY && geteuid()))
        return true;
    if (!randomisation_turn_off())
        return true;
    // The probe costs a twentieth of a small report, so a kernel that lists its breakpoints is believed.
    bool is_listed = access("/sys/bus/event_source/devices/breakpoint", F_OK) == 0;
    return !is_listed && prctl(PR_GET_SECCOMP) == 0 && watchpoint_probe() == TRACE_NO_WATCHPOINTS;
}

static void points_in_force(const struct task *task, struct watchpoint points[WATCHPOINT_COUNT])
{
    for (int i = 0; i < WATCHPOINT_COUNT; i++) {
        points[i] = task->points[i];
        points[i].address = task->stepped_points >> i & 1 ? 0 : points[i].address;
    }
}

static unsigned points_on_code(const struct task *task)
{
    unsigned on_code = 0;
    for (int i = 0; i < WATCHPOINT_COUNT; i++)
        on_code |= (unsigned)(task->points[i].sort == WATCH_EXECUTION) << i;
    return on_code;
}

bool watchpoints_arm(const struct task *task)
{
    struct watchpoint points[WATCHPOINT_COUNT];
    points_in_force(task, points);
    return architecture.watchpoints_set(task->tid, points);
}

bool traced_instruction_read(int tid, uint64_t address, struct instruction *instruction)
{
    long words[(INSTRUCTION_MAX + WORD_SIZE - 1) / WORD_SIZE];
    uint64_t start = address - address % INSTRUCTION_ALIGNMENT;
    size_t count = 0;
    for (errno = 0; count < COUNT_OF(words); count++) {
        words[count] = ptrace(PTRACE_PEEKTEXT, tid, (void *)(start + count * WORD_SIZE), NULL);
        if (errno)
            break;
    }
    return count && architecture.instruction_decode((const uint8_t *)words, count * WORD_SIZE, address, instruction);
}

// An Arm watchpoint may also trap on an access that is only near it.
static bool may_touch(const struct instruction *next, const struct registers *registers, const struct watchpoint *point)
{
    bool has_operand = false;
    for (const struct operand *operand = next->operands; operand < next->operands + OPERANDS_MAX; operand++) {
        uint64_t start;
        if (operand->type != OPERAND_MEMORY)
            continue;
        // A wider one may start below its address, as when a whole block is zeroed.
        bool is_exact = operand->size && operand->size <= VECTOR_REGISTER_SIZE;
        if (!is_exact || !operand_address(operand, registers, &start) ||
            operand_overlaps(operand, start, point->address, point->size))
            return true;
        has_operand = true;
    }
    return !has_operand;
}

// Where a watchpoint traps before its instruction, that is run by itself, without the points that have trapped.
static enum stop_outcome step_begin(struct task *task, unsigned *hits)
{
    struct registers registers;
    struct instruction next;
    bool has_hit = *hits;
    bool is_read = thread_registers_read(task->tid, &registers) &&
                   traced_instruction_read(task->tid, registers.values[REGISTER_PC], &next);
    for (int i = 0; i < WATCHPOINT_COUNT; i++)
        if (*hits >> i & 1 && task->points[i].sort != WATCH_EXECUTION &&
            (!is_read || may_touch(&next, &registers, &task->points[i])))
            task->touched_points |= 1U << i;
    task->stepped_points |= *hits;
    *hits &= points_on_code(task);
    if (is_read && next.is_exclusive)
        return STOP_AT_EXCLUSIVE_ACCESS;
    return has_hit && watchpoints_arm(task) ? STOP_IS_OURS : STOP_LOSES_WATCH;
}

enum stop_outcome watchpoints_see_signal(struct task *task, int signal, unsigned *hits)
{
    siginfo_t info = {0};
    if (signal == SIGTRAP)
        ptrace(PTRACE_GETSIGINFO, task->tid, NULL, &info);
    if (info.si_code == TRAP_HWBKPT) {
        struct watchpoint points[WATCHPOINT_COUNT];
        points_in_force(task, points);
        *hits = architecture.watchpoints_hit(task->tid, points);
        return WATCHPOINTS_TRAP_FIRST ? step_begin(task, hits) : STOP_IS_OURS;
    }
    // Any other signal has come before the instruction, which will trap again.
    unsigned stepped = task->stepped_points, touched = task->touched_points;
    task->stepped_points = task->touched_points = 0;
    if (stepped && !watchpoints_arm(task))
        return STOP_LOSES_WATCH;
    if (!stepped || info.si_code != TRAP_TRACE)
        return STOP_IS_PROGRAMS;
    *hits = touched;
    return STOP_IS_OURS;
}
