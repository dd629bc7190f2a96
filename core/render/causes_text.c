#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/render/causes.h"
#include "core/render/writer.h"
#include "core/report/rerun.h"

#include <inttypes.h>
#include <string.h>

enum { TESTS_SHOWN = 5, PRODUCERS_SHOWN = 5, FULL_REPORTS_MAX = 50 };

static bool has_threads(const struct report *report)
{
    return report->threads.count > 1 || report_origin(report, ROLE_THREAD_CREATED);
}

static void rerun_print(struct writer *writer, const char *folder)
{
    struct arena *arena = writer->arena;
    const struct report *report = writer->report;
    const struct report_process *process = &report->process;
    struct strings command = rerun_command(arena, report);
    if (!command.count || report->kind == KIND_UNREPORTED) // it would only go unreported again
        return;
    struct strings words = {0};
    if (process->cwd && process->start_directory && !text_equal(process->start_directory, folder))
        VECTOR_PUSH(arena, &words, arena_printf(arena, "cd %s &&", shell_quote(arena, process->start_directory)));
    bool is_masked = process->argv_masked && text_contains(strings_join(arena, &command, " "), MASK);
    FOR_EACH (variable, &process->variables) {
        const char *value = strchr(*variable, '=');
        const char *name = value ? arena_strndup(arena, *variable, (size_t)(value - *variable)) : NULL;
        if (name && text_equal(shell_quote(arena, name), name))
            VECTOR_PUSH(arena, &words, arena_printf(arena, "%s=%s", name, shell_quote(arena, value + 1)));
        is_masked |= text_contains(value, MASK);
    }
    size_t verb = words.count;
    VECTOR_PUSH(arena, &words, "faultline run");
    if (report->kind == KIND_ERROR || report->kind == KIND_HANG || report->kind == KIND_DEADLOCK)
        VECTOR_PUSH(arena, &words, report->kind == KIND_ERROR ? "--errors" : "--timeout 10");
    VECTOR_PUSH(arena, &words, "--");
    FOR_EACH (word, &command)
        VECTOR_PUSH(arena, &words, shell_quote(arena, *word));
    print_gap(writer);
    print(writer, DIM, "Rerun: ");
    print(writer, PLAIN, "%s", strings_join(arena, &words, " "));
    if (is_masked)
        print(writer, DIM, "  # fill in what is masked");
    print_end_line(writer);
    if (report->kind == KIND_ERROR || !has_threads(report) || writer->style.has_tried)
        return;
    words.items[verb] = "faultline why --tries 100";
    print(writer, DIM, "If it fails only now and then: ");
    print(writer, PLAIN, "%s", text_replace(arena, strings_join(arena, &words, " "), " --timeout 10 --", " --"));
    print_end_line(writer);
}

// Paths are made relative to where the reader is, not to where the program started.
static void cause_print(const struct cause *cause, const char *folder, struct text_style style, struct buffer *out)
{
    SCOPED_ARENA(arena);
    struct report shown = *cause->example;
    shown.core = NULL; // its line comes last of all
    shown.core_failure = NULL;
    if (folder && shown.culprit && path_below(folder, shown.culprit->file))
        shown.process.start_directory = folder;
    else if (folder && shown.culprit && shown.culprit->file && file_exists(shown.culprit->file))
        shown.process.start_directory = NULL;
    render_text(&shown, style, out);
    rerun_print(&(struct writer){cause->example, style, arena, out, .keeps_lines_whole = true}, folder);
}

const char *cause_text(struct arena *arena, const struct cause *cause)
{
    struct buffer text = buffer_in(arena);
    cause_print(cause, NULL, (struct text_style){0}, &text);
    if (cause->sightings_text)
        buffer_printf(&text, "This cause: %s\n", text_printable(arena, cause->sightings_text));
    render_core_line(cause->example, (struct text_style){0}, &text);
    return text.text;
}

static void producers_print(struct writer *writer, const struct causes *causes, const struct cause *cause)
{
    for (size_t i = 0; i < cause->producers.count && i < PRODUCERS_SHOWN; i++) {
        print(writer, DIM, "    %s", cause_producer_line(causes, cause, &cause->producers.items[i]));
        print_end_line(writer);
    }
    if (cause->producers.count > PRODUCERS_SHOWN) {
        print(writer, DIM, "    ... and from %s",
              text_count(writer->arena, cause->producers.count - PRODUCERS_SHOWN, "more place"));
        print_end_line(writer);
    }
}

void render_causes_text(const struct causes *causes, struct text_style style, struct buffer *out)
{
    SCOPED_ARENA(arena);
    struct writer writer = {NULL, style, arena, out, .keeps_lines_whole = true};
    const char *here = path_current_directory(arena);
    // A summary would only repeat its headline.
    if (causes_are_one_crash(causes) && !causes->shows_sightings) {
        const char *test = causes->list.items[0]->example->test;
        cause_print(causes->list.items[0], here, style, out);
        if (test) {
            print(&writer, DIM, "Test: ");
            print(&writer, PLAIN, "%s", test);
            print_end_line(&writer);
        }
        render_core_line(causes->list.items[0]->example, style, out);
        return;
    }
    for (size_t i = 0; i < causes->list.count && i < FULL_REPORTS_MAX && !causes->list.items[i]->known; i++) {
        cause_print(causes->list.items[i], here, style, out);
        render_core_line(causes->list.items[i]->example, style, out);
        print_gap(&writer);
    }
    print(&writer, BOLD, "faultline: %s", causes_tally(causes));
    print_end_line(&writer);
    FOR_EACH (entry, &causes->list) {
        const struct cause *cause = *entry;
        print(&writer, cause->known ? DIM : BOLD, "%" PRId64 "x %s", cause->count, cause_place(causes, cause));
        print(&writer, PLAIN, " %s: %s%s", cause_summary(cause), cause_test_list(arena, cause, TESTS_SHOWN),
              cause->known ? " (known)" : "");
        print_end_line(&writer);
        if (cause->sightings_text) {
            print(&writer, DIM, "    %s", cause->sightings_text);
            print_end_line(&writer);
        }
        producers_print(&writer, causes, cause);
    }
}
