#include "core/base/text.h"
#include "core/base/path.h"
#include "core/render/writer.h"
#include "core/report/cores.h"

enum { LEAD_MAX = 400, DETAIL_MAX = 1000, DETAIL_LINES_MAX = 12 };

static const char *lead_place(struct arena *arena, const struct report *report, bool is_short)
{
    const struct frame *culprit = report->culprit;
    if (!culprit)
        return "";
    const char *place = frame_place(arena, culprit, report->process.start_directory);
    if (culprit->file && culprit->line > 0 && culprit->column > 0)
        place = arena_printf(arena, "%s:%d", place, culprit->column);
    if (!culprit->function)
        return arena_printf(arena, "%s: ", place);
    return arena_printf(arena, "%s: in %s: ", place,
                        is_short ? function_label(arena, culprit->function) : culprit->function);
}

static const char *lead_summary(struct arena *arena, const struct report *report)
{
    return text_shorten(arena, text_valid(arena, report->summary ? report->summary : report_kind_word(report)),
                        LEAD_MAX);
}

const char *report_lead(struct arena *arena, const struct report *report)
{
    return arena_printf(arena, "%s%s", lead_place(arena, report, false), lead_summary(arena, report));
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
}

static void lead_print(struct writer *writer)
{
    const struct report *report = writer->report;
    bool is_long = text_width(report_lead(writer->arena, report)) > LINE_COLUMNS;
    print_whole(writer, BOLD, lead_place(writer->arena, report, is_long));
    print(writer, RED, "%s", lead_summary(writer->arena, report));
    print_end_line(writer);
    if (report->culprit && report->culprit->generated_file) {
        print(writer, PLAIN, "  Generated as %s:%d", path_relative(writer->folder, report->culprit->generated_file),
              report->culprit->generated_line);
        print_end_line(writer);
    }
}

static void cause_print(struct writer *writer)
{
    static const enum role roles[] = {ROLE_RACED,          ROLE_CHECKED, ROLE_STORED,     ROLE_READ,
                                      ROLE_FREED_AGAIN,    ROLE_FREED,   ROLE_LAST_FREED, ROLE_ALLOCATED,
                                      ROLE_LAST_ALLOCATED, ROLE_THROWN,  ROLE_UNLOADED,   ROLE_TRACED,
                                      ROLE_CHAINED,        ROLE_DEFINED, ROLE_SHARING};
    print_gap(writer);
    FOR_EACH (detail, &writer->report->details) {
        struct strings lines = strings_split(writer->arena, text_valid(writer->arena, *detail), '\n');
        for (size_t i = 0; i < lines.count && i < DETAIL_LINES_MAX; i++) {
            print(writer, PLAIN, "%s%s", i ? "    " : "  ", text_shorten(writer->arena, lines.items[i], DETAIL_MAX));
            print_end_line(writer);
        }
    }
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        print_origins(writer, roles[i]);
    print_trail(writer);
}

static void stacks_print(struct writer *writer)
{
    const struct report *report = writer->report;
    const struct frames *frames = report_frames(report);
    const struct origin *thrown = report_origin(report, ROLE_THROWN);
    const char *heading = writer->style.all_frames ? "All frames" : "Your code";
    if (report->culprit && report->culprit_index < 0 && thrown && report_is_of_exception(report)) {
        print_stack(writer, "Thrown from", &thrown->frames, frames_first_to_blame(&thrown->frames));
        if (report->kind == KIND_ERROR)
            return;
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
        print(writer, CYAN, "%s", report->kind == KIND_UNREPORTED ? "For its report: " : "To find the cause: ");
        print_whole(writer, PLAIN, report->why);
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

void render_core_line(const struct report *report, struct text_style style, struct buffer *out)
{
    SCOPED_ARENA(arena);
    struct writer writer = {report, style, arena, out, .keeps_lines_whole = true};
    if (report->core && saved_core_is_outdated(report->core)) {
        print(&writer, DIM,
              "Note: gdb needs the program and the libraries that crashed, and those here may be others.");
        print_end_line(&writer);
    }
    if (report->core) {
        print(&writer, CYAN, "%s",
              saved_core_is_of(report->core, report) ? "To open its core: "
                                                     : "To open the core of another such crash: ");
        print_whole(&writer, PLAIN, saved_core_command(arena, report->core));
        print_end_line(&writer);
    } else if (report->core_failure) {
        print(&writer, DIM, "Note: No core was saved: %s.", report->core_failure);
        print_end_line(&writer);
    }
}

void render_text(const struct report *report, struct text_style style, struct buffer *out)
{
    SCOPED_ARENA(arena);
    struct writer writer = {report, style, arena, out, .folder = report->process.start_directory};
    heading_print(&writer);
    lead_print(&writer);
    if (report->source && report->culprit) {
        print_gap(&writer);
        print_excerpt(&writer, report->source, report->culprit->line);
    }
    cause_print(&writer);
    print_culprit_values(&writer);
    print_caller(&writer);
    stacks_print(&writer);
    print_gap(&writer);
    print_origins(&writer, ROLE_THREAD_CREATED);
    print_other_threads(&writer);
    advice_print(&writer);
    if (text_ends(out->text, "\n\n"))
        buffer_cut(out, out->length - 1);
    render_core_line(report, style, out);
}
