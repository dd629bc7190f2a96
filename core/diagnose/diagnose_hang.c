// A process that is alive, and may be stuck.
#include "core/base/text.h"
#include "core/diagnose/diagnosis.h"

void diagnose_hang(struct report *report)
{
    struct arena *arena = report->arena;
    const struct evidence *evidence = &report->evidence;
    const struct thread *main_thread = report_thread(report);
    const char *callee = report_callee(report);
    if (evidence->is_gil_free)
        report_detail(report, "No thread holds the GIL.");
    const char *age = evidence->hang_seconds > 0 ? arena_printf(arena, " after %g s", evidence->hang_seconds) : "";
    if (evidence->deadlocked_threads == 1)
        report_conclude(report, KIND_DEADLOCK, "deadlock", "deadlock, a thread waits for a mutex that it holds itself");
    else if (evidence->deadlocked_threads)
        report_conclude(report, KIND_DEADLOCK, "deadlock", "deadlock, %d threads each hold %s mutex",
                        evidence->deadlocked_threads,
                        evidence->deadlocked_threads == 2 ? "the other's" : "the next one's");
    else if (main_thread->mutex_owner)
        report_conclude(report, KIND_HANG, "still running", "still waiting for a mutex%s", age);
    else if (evidence->system_call)
        report_conclude(report, KIND_HANG, "still running", "still waiting in %s%s",
                        callee ? callee : evidence->system_call, age);
    else
        report_conclude(report, KIND_HANG, "still running", "still running%s", age);

    FOR_EACH (thread, &report->threads) {
        const struct frame *frame = frames_first_user(&thread->frames);
        if (thread->holds_gil)
            report_detail(report, "Thread %d holds the GIL%s%s.", thread->tid, frame ? ", at " : "",
                          frame ? frame_place(arena, frame, report->process.start_directory) : "");
        if (thread->waits_for && report->details.count < 8)
            report_detail(report, "Thread %d waits%s%s for %s.", thread->tid, frame ? " at " : "",
                          frame ? frame_place(arena, frame, report->process.start_directory) : "", thread->waits_for);
    }
}
