#include "core/render/rerun.h"

#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"

#include <string.h>

static bool report_has_function(const struct report *report, const char *function)
{
    FOR_EACH (thread, &report->threads)
        if (frames_find(&thread->frames, thread->frames.count, function))
            return true;
    return false;
}

// The program's own command line, narrowed to the failing test where that is known.
static struct strings own_command(struct arena *arena, const struct report *report)
{
    const struct strings *argv = &report->process.argv;
    // argv[0] is only what the parent said: that of a login shell or of criterion's worker names no file.
    bool is_criterion = text_equal(argv->items[0], CRITERION_WORKER);
    bool is_placed = report->process.cwd || argv->items[0][0] == '/' ||
                     !strchr(argv->items[0], '/'); // a core has no working directory
    bool is_title = argv->items[0][0] == '-' || text_contains(argv->items[0], ": ");
    bool names_file = (!is_title && !is_criterion && is_placed) || !report->process.executable;
    struct strings words = {0};
    VECTOR_PUSH(arena, &words, names_file ? argv->items[0] : report->process.executable);
    for (size_t i = 1; i < argv->count; i++)
        VECTOR_PUSH(arena, &words, argv->items[i]);
    if (!report->test)
        return words;
    if (is_criterion) {
        VECTOR_PUSH(arena, &words, arena_printf(arena, "--filter=%s", text_replace(arena, report->test, "::", "/")));
    } else if (report_has_function(report, "testing::Test::Run")) {
        const char *filter = arena_printf(arena, "--gtest_filter=%s", report->test);
        if (!strings_contain(&words, filter))
            VECTOR_PUSH(arena, &words, filter);
    }
    return words;
}

static const struct frame *python_frame_in(const struct report *report, const char *file_ending)
{
    FOR_EACH (thread, &report->threads)
        FOR_EACH (frame, &thread->frames)
            if (frame_is_python(frame) && text_ends(frame->file, file_ending))
                return frame;
    return NULL;
}

// Its code came through a pipe.
static bool is_fed_python(const struct report *report)
{
    FOR_EACH (thread, &report->threads)
        if (frames_are_of_python_worker(&thread->frames))
            return true;
    return python_frame_in(report, "<stdin>");
}

// The id starts at pytest's root folder, which need not be where it was started.
static const char *pytest_argument(struct arena *arena, const struct report *report)
{
    const char *id = report->test, *phase = strrchr(id, ' ');
    if (text_among(phase ? phase + 1 : NULL, "(setup) (teardown)"))
        id = arena_strndup(arena, id, (size_t)(phase - id));
    const char *inside = strstr(id, "::");
    const char *file = inside ? arena_strndup(arena, id, (size_t)(inside - id)) : id,
               *start = report->process.start_directory;
    const struct frame *frame = python_frame_in(report, arena_printf(arena, "/%s", file));
    if (frame)
        return arena_printf(arena, "%s%s", path_relative(start, frame->file), id + strlen(file));
    for (const char *root = start; text_starts(root, "/") && root[1]; root = path_folder(arena, root))
        if (file_exists(path_join(arena, root, file)))
            return arena_printf(arena, "%s%s", path_relative(start, path_join(arena, root, file)), id + strlen(file));
    return id;
}

struct strings rerun_command(struct arena *arena, const struct report *report)
{
    struct strings words = {0};
    if (report->test && (python_frame_in(report, "/_pytest/runner.py") || is_fed_python(report))) {
        VECTOR_PUSH(arena, &words, "pytest");
        VECTOR_PUSH(arena, &words, pytest_argument(arena, report));
    } else if (report->process.argv.count && !is_fed_python(report)) {
        words = own_command(arena, report);
    }
    return words;
}
