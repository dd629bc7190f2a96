// A crash before main or during exit, when global objects are not all alive.
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/diagnose/diagnosis.h"

static bool is_before_main(const struct thread *thread)
{
    const struct frames *frames = &thread->frames;
    if (frames->count < 2 || thread->cut_short)
        return false;
    // The loader runs the libraries' constructors on a stack that starts in itself.
    const struct frame *outermost = &frames->items[frames->count - 1];
    if (path_is_loader(outermost->module))
        return true;
    if (frames_find(frames, frames->count, "__libc_csu_init"))
        return true;
    // Since glibc 2.34, when its file took this name, main is called through a helper and constructors are not.
    const struct frame *start = outermost - 1, *callee = start;
    while (callee > frames->items && (callee == start || callee->inlined) && path_is_libc(callee->module))
        callee--;
    return text_starts(start->function, "__libc_start_main") && text_ends(start->module, "/libc.so.6") &&
           !path_is_libc(callee->module) && !frames_find(frames, frames->count, "main");
}

static const struct frame *exit_frame(const struct frames *frames)
{
    FOR_EACH (frame, frames)
        if (path_is_libc(frame->module) && text_among(frame->function, "exit __GI_exit"))
            return frame;
    return NULL;
}

static void before_main_describe(struct report *report)
{
    report_add_fact(report, FACT_BEFORE_MAIN);
    report_detail(report, "This happened before main, while global objects were being constructed.");
    if (report->evidence.unconstructed && !report->expression) {
        report_add_fact(report, FACT_NOT_CONSTRUCTED);
        report_detail(report, "%s is not constructed yet: all its bytes are zero.", report->evidence.unconstructed);
    }
}

void diagnose_stage(struct report *report)
{
    FOR_EACH (thread, &report->threads) {
        if (exit_frame(&thread->frames)) {
            report_add_fact(report, FACT_DURING_EXIT);
            report_detail(report, "This happened %s, which runs exit handlers and destroys global objects.",
                          thread->crashed ? "during exit" : "while another thread was in exit");
            return;
        }
        if (thread->crashed && is_before_main(thread))
            before_main_describe(report);
    }
}
