// The way that the bad value took, from the culprit back to where it came from.
#include "core/base/text.h"
#include "core/render/writer.h"

enum { STEPS_SHOWN = 5, STEP_TEXT_MIN = 40, STEP_VALUE_INDENT = 4, STEP_VALUES_SHOWN = 3 };

bool trail_is_shown(const struct report *report)
{
    return report->trail.count > 1 || (report->trail.count && report->trail.items[0].returned_at);
}

const char *trail_heading(struct arena *arena, const struct report *report)
{
    const struct trail_step *end = &report->trail.items[report->trail.count - 1];
    if (end->how == HOW_RETURNED)
        return arena_printf(arena, "The value came from %s", end->function ? end->function : "a call");
    if (end->how == HOW_LOADED)
        return arena_printf(arena, "The value was read from %s", end->expression ? end->expression : "memory");
    return end->how == HOW_CONSTANT ? "The value is a constant" : "The value came this way";
}

const char *trail_step_label(struct arena *arena, const struct report *report, const struct trail_step *step,
                             const char *folder)
{
    const struct frame *frame = trail_step_frame(report, step);
    const char *place = frame_place(arena, &(struct frame){.file = step->file, .line = step->line}, folder);
    return frame && frame->function ? arena_printf(arena, "%s  in %s", place, frame->function) : place;
}

const char *trail_return_remark(struct arena *arena, const struct trail_step *step, const char *folder)
{
    if (!step->returned_at)
        return NULL;
    return arena_printf(arena, "The NULL is the one at %s.", frame_place(arena, step->returned_at, folder));
}

// What the caller had, as far as its line names it. The bad value itself has been shown.
static void step_values_print(struct writer *writer, const struct trail_step *step)
{
    const struct frame *frame = trail_step_frame(writer->report, step);
    bool is_first_caller = step == writer->report->trail.items + 1 && frame && frame->line == step->line;
    const struct report_values *values = is_first_caller && !step->arguments.count ? &frame->values : &step->arguments;
    size_t shown = 0;
    FOR_EACH (value, values) {
        bool is_wanted = value->name && value->text && text_word(step->text, value->name);
        if (is_wanted && !text_equal(value->name, step->expression) && shown++ < STEP_VALUES_SHOWN)
            print_value(writer, value, STEP_VALUE_INDENT);
    }
}

static void place_print(struct writer *writer, const struct frame *place)
{
    print_place(writer, DIM, place);
    if (place->function)
        print(writer, DIM, "in %s: ", function_label(writer->arena, place->function));
}

static void step_print(struct writer *writer, const struct trail_step *step)
{
    const struct frame *frame = trail_step_frame(writer->report, step);
    const char *text = step->text ? step->text : step->expression;
    place_print(writer, &(struct frame){frame ? frame->function : NULL, step->file, .line = step->line});
    if (print_room(writer) < STEP_TEXT_MIN)
        print_break(writer);
    text = text_printable(writer->arena, text_replace(writer->arena, text ? text : "", "\t", " "));
    print(writer, PLAIN, "%s", text_fit(writer->arena, text, print_room(writer)));
    print_end_line(writer);
    step_values_print(writer, step);
}

// Of a long trail, the first steps and the last.
static bool step_is_shown(const struct writer *writer, size_t index)
{
    size_t count = writer->report->trail.count;
    return writer->style.all_frames || count <= STEPS_SHOWN + 1 || index < STEPS_SHOWN - 2 || index + 2 >= count;
}

void print_trail(struct writer *writer)
{
    const struct trail *trail = &writer->report->trail;
    if (!trail_is_shown(writer->report))
        return;
    const struct frame *returned_at = trail->items[trail->count - 1].returned_at;
    print_gap(writer);
    print(writer, BOLD, "%s:", trail_heading(writer->arena, writer->report));
    print_end_line(writer);
    for (size_t i = 1; i < trail->count; i++) {
        if (step_is_shown(writer, i)) {
            step_print(writer, &trail->items[i]);
        } else if (step_is_shown(writer, i - 1)) {
            print(writer, DIM, "  ... %s", text_count(writer->arena, trail->count - STEPS_SHOWN, "more step"));
            print_end_line(writer);
        }
    }
    if (returned_at) {
        place_print(writer, returned_at);
        print(writer, PLAIN, "the NULL is the one on this line");
        print_end_line(writer);
    }
}
