#include "core/inspect/saved.h"

#include "core/attribute/attribute.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/report/cores.h"
#include "core/report/json.h"

struct symbolizer *saved_symbolizer(const struct settings *settings)
{
    bool is_wanted = settings->debug_dirs.count || settings->debuginfod || settings->frames == FRAMES_ALL;
    return is_wanted ? symbolizer_from(settings->arena, settings) : NULL;
}

static void stack_settle(struct frames *frames, struct origin *origin, void *argument)
{
    (void)origin, (void)argument;
    FOR_EACH (frame, frames)
        frame->is_located = frame->file;
}

// Without symbols, a function's jump to its own cold part was taken for a tail call.
static void cold_jumps_drop(struct frames *frames, struct origin *origin, void *argument)
{
    (void)origin, (void)argument;
    size_t kept = 0;
    for (size_t first = 0, last = 0; first < frames->count; first = ++last) {
        while (frames->items[last].inlined && last + 1 < frames->count)
            last++;
        const struct frame *jump = &frames->items[last], *inner = kept ? &frames->items[kept - 1] : NULL;
        if (jump->tail_call && jump->file && inner && text_equal(jump->function, inner->function) &&
            text_equal(jump->file, inner->file) && jump->function_line == inner->function_line)
            continue;
        while (first <= last)
            frames->items[kept++] = frames->items[first++];
    }
    frames->count = kept;
}

void saved_resolve(struct report *report, struct symbolizer *symbolizer, const struct settings *settings)
{
    struct frame culprit = report->culprit ? *report->culprit : (struct frame){0};
    struct notes old_notes = report->notes;
    report->notes = (struct notes){0};
    report_each_stack(report, stack_settle, NULL);
    symbolizer_resolve(symbolizer, report, line_policy_from(settings));
    report_each_stack(report, cold_jumps_drop, NULL);
    analyze_frames(report, settings);
    const struct frame *innermost = frames_first_user(report_frames(report));
    bool has_gained = !culprit.file && innermost && innermost->file;
    FOR_EACH (note, &old_notes)
        if (!has_gained || (note->kind != NOTE_MISSING_LINES && note->kind != NOTE_STAND_IN))
            report_add_note(report, *note);
    if (has_gained) {
        analyze_culprit(report, settings);
        analyze_fingerprint(report);
    } else if (report->culprit_index >= 0) {
        const struct frames *frames = report_frames(report);
        const struct frame *moved = frames_at_place(frames, &culprit);
        report->culprit_index = moved ? (int)(moved - frames->items) : -1;
    }
}

static void failed_search_note(struct report *report)
{
    const struct frame *culprit = report->culprit;
    if (!culprit || culprit->file || !culprit->module)
        return;
    const char *name = path_name(culprit->module);
    if (culprit->build_id)
        report_note_missing_lines(report, culprit->module,
                                  "No debug info was found for the build id of %s, which is %s.", name,
                                  culprit->build_id);
    else
        report_note_missing_lines(report, culprit->module,
                                  "%s has no build id to find its debug file by; link it with -Wl,--build-id.", name);
}

struct report *saved_open(const char *path, const struct settings *settings, struct error *error)
{
    struct report *report = report_load(settings->arena, path, error);
    if (report) // by the fingerprint that it was saved with
        report->core = cores_find(path_folder(settings->arena, path), report);
    struct symbolizer *symbolizer = report ? saved_symbolizer(settings) : NULL;
    if (symbolizer)
        saved_resolve(report, symbolizer, settings);
    if (report && (settings->debug_dirs.count || settings->debuginfod))
        failed_search_note(report);
    return report;
}
