#include "core/attribute/attribute.h"
#include "core/attribute/ownership.h"
#include "core/attribute/stand_in.h"
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/table.h"
#include "core/base/text.h"
#include "core/report/interpreter.h"
#include "core/source/file.h"
#include "core/source/generated_code.h"

struct classifier {
    struct report *report;
    const struct settings *settings;
    struct map_cache maps;
    struct table real_paths;
    bool has_interpreter; // the stack at hand
};

static const char *real_path_cached(struct classifier *classifier, const char *path)
{
    void **slot = table_text_slot(classifier->report->arena, &classifier->real_paths, path);
    char *real = *slot ? *slot : path_real(classifier->report->arena, path);
    return *slot = real ? real : (char *)path;
}

static bool frame_is_users(struct classifier *classifier, const struct frame *frame, const struct strings *excluded)
{
    struct code_identity code = {frame->file, frame->module, frame->function, frame->interpreter};
    const struct rule *rule = rules_decide(classifier->settings, &code, excluded);
    // A package's author built it elsewhere, so its sources are not here.
    if (rule_may_hide_plugin(rule, frame->module) && text_starts(frame->file, "/") && file_exists(frame->file)) {
        code.module = NULL;
        rule = rules_decide(classifier->settings, &code, excluded);
    }
    // The compiler may have reached the file through a symbolic link.
    if (!rule && text_starts(frame->file, "/") &&
        !text_equal(code.file = real_path_cached(classifier, frame->file), frame->file))
        rule = rules_decide(classifier->settings, &code, excluded);
    // Wherever it is installed, an interpreter is the user's only to one who has its source.
    if (!rule && classifier->has_interpreter && frame->module && path_is_interpreter(frame->module) &&
        !(frame->file && file_exists(frame->file)))
        return false;
    return rule ? rule->user : frame->module || frame->file || frame->function;
}

// Start-up code that lies in the user's own program, and that no rule can name.
static void start_up_hide(struct frames *frames)
{
    const struct frame *first_user = frames_first_user(frames);
    for (size_t i = 1; i < frames->count; i++) {
        struct frame *frame = &frames->items[i], *callee = frame - 1;
        // In a stripped program the entry point has no name.
        if (!frame->function && text_starts(callee->function, "__libc_start_main"))
            frame->user = false;
        // Rust and googletest supply a main of their own, which only starts their runtime.
        if (text_equal(frame->function, "main") && !frame->file && !callee->user && first_user && first_user->file &&
            text_equal(callee->module, frame->module))
            frame->user = false;
    }
}

// An interpreter keeps a path as it was given, from the working directory of that moment.
static const char *script_locate(const struct report *report, const struct frame *frame)
{
    const char *here = frame_is_script(frame) ? path_join(report->arena, report->process.cwd, frame->file) : NULL;
    return here && file_exists(here) ? here : frame->file;
}

static void stack_classify(struct frames *frames, struct origin *origin, void *argument)
{
    struct classifier *classifier = argument;
    struct report *report = classifier->report;
    struct strings excluded = report->excluded_paths;
    excluded.capacity = 0; // so that pushing copies
    classifier->has_interpreter = frames_are_under_interpreter(frames);
    if (origin) {
        FOR_EACH (path, &origin->filters)
            VECTOR_PUSH(report->arena, &excluded, *path);
    }
    FOR_EACH (frame, frames) {
        if (frame->is_located)
            continue;
        frame->is_located = true;
        if (frame->file) {
            frame->file = script_locate(report, frame);
            frame->file = source_locate(classifier->settings, report->arena, frame->file, frame->module);
            FOR_EACH_INTERPRETER (row)
                (*row)->map_generated(report, classifier->settings, frame);
            if (!module_is_runtime(frame->module))
                frame_apply_source_maps(&classifier->maps, frame, origin ? &origin->source_maps : &report->source_maps);
        }
        frame->user = frame_is_users(classifier, frame, &excluded);
    }
    start_up_hide(frames);
    FOR_EACH_INTERPRETER (row)
        (*row)->hide_library_code(frames);
}

static bool user_frame_is_elsewhere(const struct report *report)
{
    FOR_EACH (thread, &report->threads)
        if (report->seen.wait.where && frames_first_user(&thread->frames))
            return true;
    FOR_EACH (origin, &report->origins)
        if ((origin->is_pushed || origin->role == ROLE_THROWN || origin->role == ROLE_CHAINED) &&
            frames_first_user(&origin->frames))
            return true;
    return false;
}

// A destructor that the compiler wrote has the line of a declaration. The `delete` lies further out.
static struct frame *origin_culprit(const struct origin *origin)
{
    FOR_EACH (frame, &origin->frames)
        if ((origin->role == ROLE_FREED || origin->role == ROLE_LAST_FREED || origin->role == ROLE_STORED) &&
            frame->user && !frame->is_generated_destructor)
            return frame;
    return frames_first_to_blame(&origin->frames);
}

void analyze_frames(struct report *report, const struct settings *settings)
{
    struct classifier classifier = {report, settings, {.report = report, .settings = settings}, {0}, false};
    report_each_stack(report, stack_classify, &classifier);
    if (!frames_first_user(report_frames(report)) && !user_frame_is_elsewhere(report))
        stand_in_mark(report, settings);
    FOR_EACH (origin, &report->origins) {
        origin->culprit = origin_culprit(origin);
        FOR_EACH (context, &origin->contexts)
            if (context->frames.count)
                context->culprit = frames_first_user(&context->frames);
    }
}
