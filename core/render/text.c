#include "core/base/text.h"
#include "core/base/path.h"
#include "core/render/writer.h"

#include <string.h>

enum { LEAD_MAX = 400, DETAIL_MAX = 1000, DETAIL_LINES_MAX = 12 };

void print(struct writer *writer, const char *color, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_printable(writer->arena, arena_vprintf(writer->arena, format, arguments));
    va_end(arguments);
    // A CI runner takes a line that starts with "::" for a command.
    struct buffer *out = writer->out;
    size_t start = out->length, indent = strspn(text, " ");
    while (start && out->text[start - 1] == ' ')
        start--;
    if ((!start || out->text[start - 1] == '\n') && text_starts(text + indent, "::"))
        text = arena_printf(writer->arena, "%.*s\\x3a%s", (int)indent, text, text + indent + 1);
    bool is_colored = writer->style.color && *color;
    buffer_printf(out, "%s%s%s", is_colored ? color : "", text, is_colored ? "\033[0m" : "");
}

void print_end_line(struct writer *writer)
{
    buffer_add(writer->out, "\n");
}

void print_gap(struct writer *writer)
{
    if (!text_ends(writer->out->text, "\n\n"))
        print_end_line(writer);
}

static const char *lead_place(struct arena *arena, const struct report *report)
{
    const struct frame *culprit = report->culprit;
    if (!culprit)
        return "";
    const char *place = frame_place(arena, culprit, report->process.start_directory);
    if (culprit->file && culprit->line > 0 && culprit->column > 0)
        place = arena_printf(arena, "%s:%d", place, culprit->column);
    return culprit->function ? arena_printf(arena, "%s: in %s: ", place, culprit->function)
                             : arena_printf(arena, "%s: ", place);
}

static const char *lead_summary(struct arena *arena, const struct report *report)
{
    return text_shorten(arena, text_valid(arena, report->summary ? report->summary : report_kind_word(report)),
                        LEAD_MAX);
}

const char *report_lead(struct arena *arena, const struct report *report)
{
    return arena_printf(arena, "%s%s", lead_place(arena, report), lead_summary(arena, report));
}

static const char *verb_for(enum kind kind)
{
    switch (kind) {
    case KIND_ERROR:
        return "reported an error";
    case KIND_SANITIZER:
        return "failed a check";
    case KIND_KILLED:
        return "was killed";
    case KIND_HANG:
    case KIND_DEADLOCK:
        return "has not ended";
    default:
        return "crashed";
    }
}

static void heading_print(struct writer *writer)
{
    const struct report *report = writer->report;
    const struct report_signal *signal = report->signal;
    print(writer, BOLD, "faultline: %s", report_program_name(report));
    if (report->process.pid)
        print(writer, BOLD, " (pid %d)", report->process.pid);
    print(writer, BOLD, " %s: ", verb_for(report->kind));
    print(writer, RED, "%s", report->title ? report->title : report_kind_word(report));
    if (signal && signal->name)
        print(writer, PLAIN, " (%s%s%s)", signal->name, signal->address ? " at " : "",
              signal->address ? signal->address : "");
    if (report->count > 1)
        print(writer, PLAIN, ", %s", text_count(writer->arena, (uint64_t)report->count, "time"));
    print_end_line(writer);
    print(writer, BOLD, "%s", lead_place(writer->arena, report));
    print(writer, RED, "%s", lead_summary(writer->arena, report));
    print_end_line(writer);
}

static void details_print(struct writer *writer)
{
    const struct report *report = writer->report;
    FOR_EACH (detail, &report->details) {
        struct strings lines = strings_split(writer->arena, text_valid(writer->arena, *detail), '\n');
        for (size_t i = 0; i < lines.count && i < DETAIL_LINES_MAX; i++) {
            print(writer, PLAIN, "  %s%s", i ? "  " : "", text_shorten(writer->arena, lines.items[i], DETAIL_MAX));
            print_end_line(writer);
        }
    }
    if (report->culprit && report->culprit->generated_file) {
        print(writer, PLAIN, "  Generated as %s:%d", path_relative(writer->folder, report->culprit->generated_file),
              report->culprit->generated_line);
        print_end_line(writer);
    }
}

static const char *origin_opening(struct writer *writer, const struct origin *origin)
{
    if (origin->role == ROLE_THREAD_CREATED) {
        const char *name = NULL;
        FOR_EACH (thread, &writer->report->threads)
            name = thread->crashed ? thread->name : name;
        // A thread that was never named has the program's name.
        bool is_named = name && !text_starts(report_program_name(writer->report), name) &&
                        !text_starts(report_executable_name(writer->report), name);
        return is_named ? arena_printf(writer->arena, "Thread \"%s\" was created", name) : "The thread was created";
    }
    if (origin->role == ROLE_THROWN)
        return "The exception was thrown";
    if (origin->role == ROLE_CHAINED)
        return arena_printf(writer->arena, "It followed %s, raised", origin->name ? origin->name : "another exception");
    if (origin->role == ROLE_ALLOCATED || origin->role == ROLE_FREED)
        return arena_printf(writer->arena, "The block was %s", origin->role == ROLE_FREED ? "freed" : "allocated");
    if (origin->is_pushed)
        return arena_printf(writer->arena, "This was caused by %s, defined", origin->name ? origin->name : "work");
    return NULL; // objects that the message names are described there
}

static void origin_print(struct writer *writer, const struct origin *origin, bool *is_first)
{
    const struct frame *culprit = origin->culprit, *lead = writer->report->culprit;
    const char *opening = origin_opening(writer, origin);
    bool is_lead = culprit && lead && frame_same_place(culprit, lead);
    if (!opening || (!culprit && !origin->is_pushed && origin->role != ROLE_CHAINED) ||
        (is_lead && origin->role == ROLE_THROWN))
        return;
    if (*is_first)
        print_gap(writer);
    *is_first = false;
    print(writer, PLAIN, "%s at %s", opening,
          culprit ? frame_place(writer->arena, culprit, writer->folder) : "a place outside your code");
    if (culprit && culprit->function)
        print(writer, PLAIN, ", in %s", culprit->function);
    print_end_line(writer);
    if (origin->source && culprit)
        print_excerpt(writer, origin->source, culprit->line);
    if (origin->scope) {
        print(writer, PLAIN, "  scope: %s", origin->scope);
        print_end_line(writer);
    }
    FOR_EACH (context, &origin->contexts) {
        print(writer, PLAIN, "  context: %s", context->text ? context->text : "");
        if (context->culprit)
            print(writer, PLAIN, " (entered at %s)", frame_place(writer->arena, context->culprit, writer->folder));
        print_end_line(writer);
    }
}

static void store_print(struct writer *writer)
{
    const struct origin *origin = report_origin(writer->report, ROLE_STORED);
    if (!origin)
        return;
    const struct frame *culprit = origin->culprit;
    const char *callee = culprit ? frames_callee(&origin->frames, (size_t)(culprit - origin->frames.items)) : NULL;
    print_gap(writer);
    print(writer, BOLD, "%s was %s%s at %s", origin->name ? origin->name : "It",
          origin->value ? "set to " : "overwritten", origin->value ? origin->value : "",
          culprit ? frame_place(writer->arena, culprit, writer->folder) : "a place outside your code");
    if (culprit && culprit->function)
        print(writer, BOLD, ", in %s", culprit->function);
    if (callee)
        print(writer, BOLD, ", through %s", name_without_arguments(writer->arena, callee));
    if (origin->thread)
        print(writer, BOLD, ", by another thread (%s)", origin->thread);
    print_end_line(writer);
    if (culprit && excerpt_line(origin->source, culprit->line))
        print_source_line(writer, excerpt_line(origin->source, culprit->line), culprit->line);
    if (origin->before) {
        print(writer, PLAIN, "  Its last known value before that was %s.", origin->before);
        print_end_line(writer);
    }
    print_stack(writer, "Stored from", &origin->frames, NULL);
}

static void stacks_print(struct writer *writer)
{
    const struct report *report = writer->report;
    const struct frames *frames = report_frames(report);
    const struct origin *thrown = report_origin(report, ROLE_THROWN);
    const char *heading = writer->style.all_frames ? "All frames" : "Your code";
    if (report->culprit && report->culprit_index < 0 && thrown && report->kind == KIND_UNCAUGHT_EXCEPTION) {
        print_stack(writer, "Thrown from", &thrown->frames, frames_first_to_blame(&thrown->frames));
        heading = "Where it ended the program";
    }
    print_stack(writer,
                report->culprit && (writer->style.all_frames || frames_first_user(frames)) ? heading : "Where it was",
                frames, report->culprit_index < 0 ? NULL : &frames->items[report->culprit_index]);
    FOR_EACH (thread, &report->threads) {
        if (thread->crashed && thread->cut_short) {
            print(writer, DIM, "    ... the stack is cut short: %s", thread->cut_short);
            print_end_line(writer);
        }
    }
}

static void advice_print(struct writer *writer)
{
    const struct report *report = writer->report;
    if (report->hints.count || report->notes.count || report->expected || report->why)
        print_gap(writer);
    for (size_t i = 0; i < report->hints.count; i++) {
        print(writer, CYAN, "%s",
              report->hints.count > 1 ? arena_printf(writer->arena, "Hint %zu: ", i + 1) : "Hint: ");
        print(writer, PLAIN, "%s", report->hints.items[i]);
        print_end_line(writer);
    }
    if (report->why) {
        print(writer, CYAN, "%s", report->kind == KIND_UNREPORTED ? "For its report: " : "To catch the store: ");
        print(writer, PLAIN, "%s", report->why);
        print_end_line(writer);
    }
    FOR_EACH (note, &report->notes) {
        print(writer, DIM, "Note: %s", note->text);
        print_end_line(writer);
    }
    if (report->expected) {
        print(writer, DIM, "Note: This counts as no failure: %s.", report->expected);
        print_end_line(writer);
    }
}

void render_text(const struct report *report, struct text_style style, struct buffer *out)
{
    SCOPED_ARENA(arena);
    struct writer writer = {report, style, arena, out, report->process.start_directory};
    heading_print(&writer);
    details_print(&writer);
    if (report->source && report->culprit) {
        print_gap(&writer);
        print_excerpt(&writer, report->source, report->culprit->line);
    }
    print_culprit_values(&writer);
    print_trail(&writer);
    print_caller(&writer);
    store_print(&writer);
    stacks_print(&writer);
    bool is_first = true;
    FOR_EACH (origin, &report->origins)
        origin_print(&writer, origin, &is_first);
    print_other_threads(&writer);
    advice_print(&writer);
}
