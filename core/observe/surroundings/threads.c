// Threads that wait for what cannot come.
#include "core/base/text.h"
#include "core/observe/surroundings/deciding_call.h"
#include "core/observe/surroundings/surroundings.h"
#include "core/target/proc.h"

#include <errno.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

enum { FORKED_WITHOUT_EXEC = 0x40, STAT_FLAGS_FIELD = 6 };

// A pthread_t is the thread pointer, or lies just below it. The word that a joiner waits on lies in that record.
static bool is_in_own_record(const struct target *target, uint64_t address)
{
    return address - target->threads.items[0].thread_pointer + PAGE_BYTES < 2 * (uint64_t)PAGE_BYTES;
}

// Two threads that join each other get the same error.
static bool join_has_thrown_at_itself(const struct examination *examination)
{
    const struct report *report = examination->report;
    const struct target *target = examination->target;
    const struct origin *thrown = report_origin(report, ROLE_THROWN);
    const struct frames *frames = thrown ? &thrown->frames : report_frames(report);
    bool is_from_join = false;
    FOR_EACH (frame, frames)
        is_from_join |=
            text_equal(frame->function, "std::thread::join") || text_equal(frame->callee, "std::thread::join");
    for (size_t i = 1; i < target->threads.count; i++)
        is_from_join &= !is_in_own_record(target, target->threads.items[i].registers.values[REGISTER_FIRST_ARGUMENT]);
    return is_from_join && report->seen.exception.error_number == EDEADLK && report->seen.exception.is_failure;
}

static bool has_just_joined_itself(struct examination *examination)
{
    const struct report *report = examination->report;
    bool has_given_up = report->kind == KIND_ABORT || report->kind == KIND_ASSERTION || report->kind == KIND_ERROR;
    struct activation *activation =
        has_given_up && report->culprit_index >= 0 && report->culprit->file && !frame_is_script(report->culprit)
            ? activation_at(examination, report->culprit->depth)
            : NULL;
    size_t call = deciding_call(activation, "pthread_join thrd_join");
    uint64_t joined;
    return call != NO_NODE &&
           term_present_value(activation, term_before(activation, call, cell_of_register(REGISTER_FIRST_ARGUMENT)),
                              WORD_SIZE, &joined) &&
           is_in_own_record(examination->target, joined);
}

void examine_self_join(struct examination *examination)
{
    if (join_has_thrown_at_itself(examination) || has_just_joined_itself(examination))
        examination->report->seen.thread_trouble =
            (struct seen_thread_trouble){examination->report->witness, THREAD_JOINS_ITSELF};
}

static bool is_forked_child(struct arena *arena, int pid)
{
    const char *after_name = strrchr(proc_read(arena, "/proc/%d/stat", pid).text, ')');
    struct strings fields = strings_split(arena, after_name ? after_name + strlen(") ") : "", ' ');
    return fields.count > STAT_FLAGS_FIELD && strtoul(fields.items[STAT_FLAGS_FIELD], NULL, 10) & FORKED_WITHOUT_EXEC;
}

static bool parent_has_threads(struct arena *arena, int pid)
{
    int parent = (int)strtol(proc_status_field(arena, pid, "PPid"), NULL, 10);
    return text_equal(process_executable(arena, parent), process_executable(arena, pid)) &&
           strtol(proc_status_field(arena, parent, "Threads"), NULL, 10) > 1;
}

void examine_forked_wait(struct examination *examination)
{
    struct target *target = examination->target;
    const struct target_thread *thread = target->threads.items;
    if (!target->is_live || target->threads.count != 1 || thread->system_call != SYS_futex ||
        examination->report->seen.wait.deadlocked_threads)
        return;
    const struct registers *registers = &thread->registers;
    bool is_endless_and_private = register_is_known(registers, REGISTER_SECOND_ARGUMENT) &&
                                  register_is_known(registers, REGISTER_FOURTH_OF_SYSTEM_CALL) &&
                                  registers->values[REGISTER_SECOND_ARGUMENT] & FUTEX_PRIVATE_FLAG &&
                                  !registers->values[REGISTER_FOURTH_OF_SYSTEM_CALL];
    if (is_endless_and_private && is_forked_child(examination->arena, target->pid) &&
        parent_has_threads(examination->arena, target->pid))
        examination->report->seen.thread_trouble =
            (struct seen_thread_trouble){examination->report->witness, THREADS_LEFT_BEHIND};
}
