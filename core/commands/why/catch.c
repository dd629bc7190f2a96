#include "core/commands/why/catch.h"

#include "core/base/clock.h"
#include "core/base/signals.h"
#include "core/base/text.h"
#include "core/base/worker.h"
#include "core/debuginfo/program.h"
#include "core/dump/dump.h"
#include "core/inspect/isolated.h"
#include "core/inspect/passes.h"
#include "core/observe/fault/leaving_handler.h"
#include "core/target/proc.h"
#include "core/target/process.h"
#include "core/target/stopped_thread.h"

#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

enum { REPORTS_MAX = 200 };

// The last crash signal that a thread's own handler was given. It starts as zero.
struct handled_signal {
    siginfo_t info;
    uint64_t counter, stack_pointer;
    struct report *report; // if it had to be made at once
};

enum occasion {
    FATAL_SIGNAL,
    SIGNAL_FOR_GO, // which recovers from those in its own code only, and overwrites the stack of any other
    EXIT,
};

// Its functions run in a worker.
struct stop {
    const struct catch *catch;
    struct target *target;
    enum occasion occasion;
    int status;
};

static struct report *stop_inspect(void *argument, struct error *error)
{
    const struct stop *stop = argument;
    const struct settings *settings = stop->catch->settings;
    struct inspection inspection = inspection_open(stop->target, settings);
    struct report *report = report_create(stop->target->arena);
    struct examination examination = examination_start(&inspection, report);
    struct dump_request dump = {&examination, stop->target->signal, settings->report_dir,
                                .due_ns = clock_now_ns() + (int64_t)(settings->deadline * NS_PER_SECOND)};
    uint64_t counter = stop->target->threads.items[0].registers.values[REGISTER_PC], start, end;
    bool is_in_go_code =
        stop->occasion == SIGNAL_FOR_GO && !stepper_function_range(inspection.stepper, counter, &start, &end);
    struct leaving leaving = {.status = stop->status, .is_exact = true};
    if (is_in_go_code || (stop->occasion == EXIT && leaving_handler_judge(&examination, leaving) != HANDLER_GIVES_UP)) {
        error_set(error, "it is no crash");
        return NULL;
    }
    examination.is_for_why = true; // so that it is not suggested again
    report->witness = SEEN_IN_RERUN;
    report->seen.children = (struct seen_children){SEEN_IN_RERUN, stop->catch->fatal_signals};
    passes_find_culprit(&examination);
    passes_complete(&examination);
    report_drop_clues(report);
    worker_commit();
    if (settings->save_core && settings->report_dir && dump_is_wanted(report))
        dump_save(dump);
    return report;
}

static struct report *report_make(struct stop stop, int tid, const siginfo_t *signal)
{
    SCOPED_ARENA(arena);
    const struct catch *catch = stop.catch;
    if (catch->reports.count == REPORTS_MAX || !(stop.target = traced_process_open(arena, tid)))
        return NULL;
    stop.target->signal = *signal;
    FOR_EACH (thread, &stop.target->threads)
        if (catch->settings->save_core)
            stopped_thread_read_sets(arena, thread);
    // The signal names its sender as the process knows it.
    if (signal->si_code <= 0 && signal->si_pid == process_inner_id(stop.target->pid))
        stop.target->signal.si_pid = stop.target->pid;
    return isolated_report(catch->arena, stop_inspect, &stop, catch->settings);
}

static void report_keep(struct catch *catch, struct report *report)
{
    if (report)
        VECTOR_PUSH(catch->arena, &catch->reports, report);
}

// The tracer is the command's parent.
static bool is_of_command(struct arena *arena, int tid)
{
    return text_equal(proc_status_field(arena, tid, "PPid"), proc_status_field(arena, tid, "TracerPid"));
}

// Returns whether the thread can die only if it is let go.
static bool signal_see(void *context, struct task *task, int signal)
{
    SCOPED_ARENA(arena);
    struct catch *catch = context;
    int tid = task->tid;
    bool is_broken_pipe = signal == SIGPIPE && catch->wants_broken_pipe && is_of_command(arena, tid) &&
                          !process_has_signal_in(tid, "SigCgt", SIGPIPE);
    if ((!signal_is_crash(signal) && !is_broken_pipe) ||
        (!task->state && !(task->state = calloc(1, sizeof(struct handled_signal)))))
        return false;
    struct handled_signal *handled = task->state;
    struct handled_signal now = {0};
    struct registers registers;
    if (ptrace(PTRACE_GETSIGINFO, tid, NULL, &now.info) != 0 || !thread_registers_read(tid, &registers) ||
        process_has_signal_in(tid, "SigIgn", now.info.si_signo))
        return false;
    now.counter = registers.values[REGISTER_PC];
    now.stack_pointer = registers.values[REGISTER_SP];
    if (process_has_signal_in(tid, "SigCgt", now.info.si_signo)) {
        now.report = handled->report;
        if (!now.report && program_is_go(arena, arena_printf(arena, "/proc/%d/exe", tid)))
            now.report = report_make((struct stop){.catch = catch, .occasion = SIGNAL_FOR_GO}, tid, &now.info);
        *handled = now;
        return false;
    }
    // Process 1 of a namespace ignores what is sent to it, and while it is traced even its faults.
    bool is_init = process_inner_id((int)strtol(proc_status_field(arena, tid, "Tgid"), NULL, 10)) == 1;
    if (is_init && now.info.si_code <= 0 && now.info.si_signo != SIGABRT)
        return false;
    // The handler had no room on the stack, or has sent the signal again.
    bool is_second = handled->counter == now.counter && handled->stack_pointer == now.stack_pointer &&
                     (now.info.si_code == SI_KERNEL || now.info.si_code <= 0);
    report_keep(catch, handled->report ? handled->report
                                       : report_make((struct stop){.catch = catch, .occasion = FATAL_SIGNAL}, tid,
                                                     is_second ? &handled->info : &now.info));
    catch->fatal_signals |= 1ULL << (now.info.si_signo - 1);
    *handled = (struct handled_signal){0};
    return is_init;
}

static void exit_see(void *context, struct task *task, int status)
{
    struct catch *catch = context;
    const struct handled_signal *handled = task->state;
    if (!handled)
        return;
    if (handled->report && status)
        report_keep(catch, handled->report);
    else if (handled->info.si_signo && !handled->report && WIFEXITED(status))
        report_keep(catch,
                    report_make((struct stop){catch, NULL, EXIT, WEXITSTATUS(status)}, task->tid, &(siginfo_t){0}));
}

const struct trace_client catch_client = {free, signal_see, .see_exit = exit_see};
