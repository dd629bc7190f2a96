// The variables of the culprit and its callers.
#include "core/base/text.h"
#include "core/render/writer.h"

enum { VALUES_SHOWN = 10, CALLER_VALUES_SHOWN = 4, VALUE_INDENT = 2, FRAME_VALUE_INDENT = 8 };

const char *value_remark(struct arena *arena, const struct report_value *value)
{
    const char *word = value->state == STATE_KNOWN ? NULL : report_value_state_word(value);
    return word ? arena_printf(arena, "<%s>", text_replace(arena, word, "-", " ")) : NULL;
}

void print_value(struct writer *writer, const struct report_value *value, int indent)
{
    const char *remark = value_remark(writer->arena, value);
    print(writer, CYAN, "%*s%s", indent, "", value->name ? value->name : "?");
    print(writer, PLAIN, " = %s", value->text ? value->text : "");
    if (remark)
        print(writer, DIM, "%s%s", value->text ? " " : "", remark);
    print_end_line(writer);
}

// Those that are optimised out share the last row.
static void values_print(struct writer *writer, const struct report_values *values, size_t limit, int indent)
{
    struct report_values present = {0};
    struct strings gone = {0};
    FOR_EACH (value, values) {
        if (value->state == STATE_OPTIMIZED_OUT && !value->text && value->name)
            VECTOR_PUSH(writer->arena, &gone, value->name);
        else
            VECTOR_PUSH(writer->arena, &present, *value);
    }
    size_t shown = writer->style.all_frames || present.count <= limit + 1 ? present.count : limit;
    for (size_t i = 0; i < shown; i++)
        print_value(writer, &present.items[i], indent);
    if (gone.count)
        print_value(writer,
                    &(struct report_value){strings_join(writer->arena, &gone, ", "), .state = STATE_OPTIMIZED_OUT},
                    indent);
    if (shown < present.count) {
        print(writer, DIM, "  ... %s", text_count(writer->arena, present.count - shown, "more value"));
        print_end_line(writer);
    }
}

void print_culprit_values(struct writer *writer)
{
    print_gap(writer);
    values_print(writer, &writer->report->values, VALUES_SHOWN, VALUE_INDENT);
}

// An assertion or a throw rejects what it was given, and a bad argument or `this` was passed in.
static bool caller_is_suspect(const struct report *report)
{
    if (report->kind == KIND_ASSERTION || report_is_of_exception(report))
        return true;
    if (report->trail.count && report->trail.items[report->trail.count - 1].frame != report->culprit_index)
        return false; // the trail shows it
    FOR_EACH (value, &report->values)
        if (value->argument && report->expression && text_equal(value->name, report->expression))
            return true;
    return false;
}

static bool is_listed(const struct report_values *values, const struct report_value *value)
{
    FOR_EACH (listed, values)
        if (text_equal(listed->name, value->name) && text_equal(listed->text, value->text))
            return true;
    return false;
}

void print_caller(struct writer *writer)
{
    const struct report *report = writer->report;
    const struct frames *frames = report_frames(report);
    // A script's frames outlast the native ones that threw.
    bool is_below_script = report->culprit && report->culprit_index < 0 && report->kind == KIND_ERROR &&
                           !frame_is_script(report->culprit) && frame_is_script(frames_first_user(frames));
    if (writer->style.all_frames || (report->culprit_index < 0 && !is_below_script) || !caller_is_suspect(report))
        return;
    const struct frame *caller = frames->items + report->culprit_index + 1;
    while (caller < frames->items + frames->count && !caller->user)
        caller++;
    const char *line = caller < frames->items + frames->count ? excerpt_line(caller->source, caller->line) : NULL;
    if (!line)
        return;
    print_gap(writer);
    // Not "called": tail calls, a folded recursion or a signal may lie between neighbours in the list.
    print_place(writer, PLAIN, caller);
    print(writer, PLAIN, "reached from here, in %s", function_label(writer->arena, caller->function));
    print_end_line(writer);
    print_source_line(writer, line, caller->line);
    size_t shown = 0;
    FOR_EACH (value, &caller->values)
        if (value->name && value->text && text_word(line, value->name) && !is_listed(&report->values, value) &&
            shown++ < CALLER_VALUES_SHOWN)
            print_value(writer, value, VALUE_INDENT);
}

void print_frame_details(struct writer *writer, const struct frame *frame)
{
    const char *line = excerpt_line(frame->source, frame->line);
    if (line)
        print_source_line(writer, line, frame->line);
    values_print(writer, &frame->values, VALUES_SHOWN, FRAME_VALUE_INDENT);
}
