#include "core/dump/dump.h"

#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/dump/choice.h"
#include "core/dump/core_writer.h"
#include "core/dump/notes.h"

#include <errno.h>

bool dump_is_wanted(const struct report *report)
{
    return report->seen.signal.where && !report->expected;
}

// A debugger counts other frames than we do, by the debug info that it has of the libraries. A CFA is the same for all.
static void culprit_locate(struct examination *examination, struct core_label *label)
{
    const struct report *report = examination->report;
    const struct frames *frames = report_frames(report);
    const struct frame *culprit = report->culprit_index < 0 ? NULL : &frames->items[report->culprit_index];
    if (culprit && frame_is_script(culprit))
        culprit = NULL;
    const struct stack_frames *raw = &examination->stack.frames;
    if (!culprit || culprit->depth >= raw->count)
        return;
    size_t depth = culprit->depth;
    while (depth && raw->items[depth].is_tail_call)
        depth--;
    const struct stack_frame *physical = &raw->items[depth];
    if (physical->position && !physical->frame_address)
        return;
    label->frame_address = physical->position ? physical->frame_address : 0;
    FOR_EACH (frame, frames) {
        if (frame_is_script(frame) || frame->depth < depth)
            continue;
        label->frames_up += frame < culprit;
        label->frames_up -= label->frame_address && frame->depth == depth && frame->inlined;
    }
}

// Where a handler's frames are on the stack, the core is of the signal that has ended that. Otherwise the thread is
// back at the first fault, which the report has found.
static const siginfo_t *signal_of(const struct dump_request *request)
{
    const struct examination *examination = request->examination;
    bool is_in_handler = examination->stack.frames.count && examination->stack.frames.items[0].position;
    return is_in_handler && request->signal.si_signo ? &request->signal : &examination->target->signal;
}

static bool dump_write(int descriptor, void *argument)
{
    SCOPED_ARENA(arena);
    const struct dump_request *request = argument;
    struct examination *examination = request->examination;
    int64_t deadline_ns = request->due_ns / 2 + clock_now_ns() / 2;
    struct areas areas = areas_read(arena, examination->target);
    struct saved_core core = saved_core_describe(examination->report);
    culprit_locate(examination, &core.label);
    struct buffer notes = core_notes_make(examination->target, &areas, &core, signal_of(request));
    struct selection selection = {arena, examination->target, &areas, deadline_ns,
                                  .capacity = core_page_capacity(&notes, &areas)};
    if (!areas.list.count || !notes.length || !selection.capacity) {
        errno = ENODATA;
        return false;
    }
    memory_choose(&selection, &examination->stack);
    return core_write(descriptor, &notes, &selection);
}

static const char *obstacle_of(const struct target *target)
{
    if (target->is_private)
        return "the process is undumpable";
    if (target->is_emulated)
        return "under qemu-user, what may be dumped is not known";
    return text_starts(target->executable, "/") ? NULL : "the program's file is not known";
}

void dump_save(struct dump_request request)
{
    struct report *report = request.examination->report;
    struct error error = {0};
    report->core_failure = obstacle_of(request.examination->target);
    if (report->core_failure)
        return;
    report->core = cores_keep(request.folder, report, request.report_file, dump_write, &request, &error);
    if (report->core)
        return;
    if (error.code == ETIMEDOUT)
        report->core_failure = "it would take too long; raise the deadline";
    else if (error.code == ENODATA)
        report->core_failure = "the process's mappings or registers cannot be read, or are too many";
    else
        report->core_failure = arena_strdup(report->arena, error.message);
}
