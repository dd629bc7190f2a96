#include "core/attribute/stand_in.h"

#include "core/attribute/ownership.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/report/interpreter.h"

static bool frame_may_stand_in(const struct settings *settings, const struct frame *frame)
{
    // Hidden for its own sake, such as start-up code or a standard header, and not just for its module's place.
    const struct rule *rule =
        rules_decide(settings, &(struct code_identity){.file = frame->file, .function = frame->function}, NULL);
    return frame->module && !module_is_runtime(frame->module) &&
           !(rule && rule->built_in && (rule->type != RULE_PREFIX || frame->inlined));
}

static void stand_in_note(struct report *report, const char *name)
{
    report->has_stand_in = true;
    const char *text =
        arena_printf(report->arena, "No frame is yours by the rules, so %s stands in for your code.", name);
    report_add_note(report, (struct note){.kind = NOTE_STAND_IN, .text = text});
}

static bool script_stand_in_mark(struct report *report)
{
    struct frames *frames = &report_thread(report)->frames;
    FOR_EACH (frame, frames)
        frame->user = interpreter_of(frame) && !text_starts(frame->file, "<");
    const struct interpreter *interpreter = interpreter_of(frames_first_user(frames));
    if (interpreter)
        stand_in_note(report, arena_printf(report->arena, "all the %s code", interpreter->name));
    return interpreter;
}

// In a stripped program the entry point has no name.
static bool may_stand_in(const struct settings *settings, const struct frames *frames, const struct frame *frame)
{
    bool is_entry = frame > frames->items && text_starts(frame[-1].function, "__libc_start_main");
    return !is_entry && frame_may_stand_in(settings, frame);
}

// Many a program is called node.
bool frames_are_under_interpreter(const struct frames *frames)
{
    FOR_EACH (frame, frames) {
        if (!frame->module || !path_is_interpreter(frame->module))
            continue;
        if (!text_contains(path_name(frame->module), "node") || text_starts(frame->function, "v8::") ||
            text_starts(frame->function, "node::"))
            return true;
    }
    return false;
}

// Every crash under an interpreter passes through the same few functions of its program.
static bool program_tells_apart(const struct report *report)
{
    return !frames_are_under_interpreter(report_frames(report)) && !interpreter_of_module(report->process.executable);
}

// A script that calls libc itself does so through libffi, which tells no two calls apart.
static bool foreign_call_mark(struct report *report, struct frame *caller)
{
    if (!text_starts(path_name(caller->module), "libffi") || caller == report_frames(report)->items ||
        !caller[-1].module)
        return false;
    caller[-1].user = true;
    stand_in_note(report, path_name(caller[-1].module));
    return true;
}

void stand_in_mark(struct report *report, const struct settings *settings)
{
    if (script_stand_in_mark(report))
        return;
    struct frames *frames = &report_thread(report)->frames;
    bool prefers_program = program_tells_apart(report);
    struct frame *chosen = NULL;
    FOR_EACH (frame, frames)
        if (may_stand_in(settings, frames, frame) &&
            (!chosen || (prefers_program && text_equal(frame->module, report->process.executable))))
            chosen = frame;
    if (!chosen || (!prefers_program && foreign_call_mark(report, chosen)))
        return;
    FOR_EACH (frame, frames)
        frame->user = text_equal(frame->module, chosen->module) && may_stand_in(settings, frames, frame);
    stand_in_note(report, path_name(chosen->module));
}
