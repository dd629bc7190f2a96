#include "core/stack/resolve.h"

#include "core/base/path.h"
#include "core/base/text.h"
#include "core/base/worker.h"
#include "core/debuginfo/names.h"
#include "core/stack/code_order.h"

const struct places *places_look_up(struct module *module, uint64_t offset)
{
    if (!worker_step_begin(module->path))
        return NULL;
    const struct places *places = module_places(module, offset);
    worker_step_end();
    return places;
}

void places_explain(struct report *report, const struct module *module, const struct places *places)
{
    if (module->problem)
        report_note_missing_lines(report, module->path, "%s", module->problem);
    if (places)
        return;
    const char *text = arena_printf(report->arena, "The debug info of %s could not be read in time, or is damaged.",
                                    path_name(module->path));
    report_add_note(report, (struct note){NOTE_SKIPPED_STEP, text, module->path});
}

bool policy_wants_lines(const struct line_policy *policy, const struct module *module)
{
    return text_equal(module->path, policy->stand_in) || policy->wants_lines(policy->context, module->path);
}

// The code just before an instruction may belong to another branch, which never ran.
static void guessed_line_settle(struct report *report, struct frame *frame, struct module *module,
                                const struct place *place, bool is_innermost)
{
    bool has_run = place->line && code_always_passes(module, place->guessed_from, frame->offset);
    if (!has_run)
        frame->line = place->line ? place->function_line : 0;
    if (is_innermost && frame->line)
        report_note(report, "The compiler gave the faulting instruction no line; the one shown %s.",
                    has_run ? "ran before it" : "starts its function");
}

// gcc splits the start off a function, so that it can be inlined, and has that call the rest as NAME.part.0.
static bool calls_own_rest(const struct frames *inner, struct module *module, const struct places *places)
{
    const struct frame *callee = inner->count ? &inner->items[inner->count - 1] : NULL;
    if (!callee || !callee->file || !places || !places->count || !text_equal(callee->module, module->path) ||
        !text_equal(callee->function, places->items->function) || callee->function_line != places->items->function_line)
        return false;
    const struct symbol *symbol = module_function_at(module, callee->offset);
    return symbol && text_contains(symbol->name, ".part.");
}

void frames_resolve(struct report *report, struct frames *frames, struct module *module, const struct places *places,
                    const struct frame *physical)
{
    struct arena *arena = report->arena;
    struct frame frame = *physical;
    frame.module = module->path;
    frame.build_id = module->build_id;
    frame.has_debug_info = places && module->dwarf;
    frame.built_ns = module->built.tv_sec * 1000000000 + module->built.tv_nsec;
    const char *callee = frame.callee;
    size_t first = !physical->interrupted && calls_own_rest(frames, module, places);
    if (first && places->count == 1)
        return;

    for (size_t i = first; places && i < places->count; i++) {
        const struct place *place = &places->items[i];
        frame.inlined = i + 1 < places->count;
        frame.function = place->function || frame.inlined ? place->function : physical->function;
        frame.file = place->file;
        frame.line = place->line;
        frame.column = place->column;
        frame.function_line = place->function_line;
        frame.function_offset = 0;
        frame.is_generated_destructor = place->is_generated_destructor;
        frame.conduct = place->conduct;
        frame.helper = false;
        frame.inline_depth = i;
        if (place->is_line_guessed)
            guessed_line_settle(report, &frame, module, place, !frames->count);
        if (frame.inlined) {
            VECTOR_PUSH(arena, frames, frame)->callee = callee;
            frame.interrupted = false;
            callee = NULL;
        }
    }
    const struct symbol *symbol = frame.function && frame.line ? NULL : module_function_at(module, frame.offset);
    if (symbol) {
        frame.function = frame.function ? frame.function : name_from_symbol(arena, symbol->name);
        frame.function_offset = frame.line ? 0 : (int)((frame.offset - symbol->start) % (1 << 24));
    }
    VECTOR_PUSH(arena, frames, frame)->callee = callee;
}

void frames_drop_hooks(struct frames *frames)
{
    size_t kept = 0;
    for (size_t i = 0; i < frames->count; i++) {
        struct frame *frame = &frames->items[i], *caller = i + 1 < frames->count ? frame + 1 : NULL;
        if (!path_is_shim(frame->module) || (!caller && !kept)) {
            frames->items[kept++] = *frame;
        } else if (caller) {
            caller->interrupted |= frame->interrupted;
            if (caller->file && !caller->callee && !path_is_shim(caller->module))
                caller->callee = frame->function;
        }
    }
    frames->count = kept;
}
