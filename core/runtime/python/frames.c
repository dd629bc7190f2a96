// What is particular to Python in a list of frames, with no target at hand.
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/runtime/python/python.h"

#include <string.h>
#include <unistd.h>

bool path_is_python(const char *path)
{
    const char *name = path_name(path);
    const char *version = text_after(text_starts(name, "lib") ? name + strlen("lib") : name, "python");
    if (!version)
        return false;
    const char *flags = version + strspn(version, "0123456789.");
    const char *rest = flags + (flags > version ? strspn(flags, "dmtu") : 0);
    return !*rest || text_starts(rest, ".so") || (rest > version && rest[-1] == '.' && text_starts(rest, "so"));
}

enum frame_role python_frame_role(const struct frame *frame)
{
    if (!frame_is_script(frame))
        return text_starts(frame->function, "__pyx_") ? FRAME_IS_GLUE : FRAME_IS_ORDINARY;
    if (text_among(frame->callee, "threading.Thread.join threading.join"))
        return FRAME_JOINS_THREAD;
    if (text_contains(frame->file, "/multiprocessing/") && text_ends(frame->function, "_bootstrap"))
        return FRAME_AWAITS_WORK;
    // An xdist worker waits in the first when it has had its last test, and in the second between two.
    if ((text_ends(frame->function, "integrate_as_primary_thread") && text_ends(frame->callee, ".wait")) ||
        (text_ends(frame->file, "/xdist/remote.py") && text_ends(frame->callee, ".get")))
        return FRAME_AWAITS_WORK;
    bool runs_tests = text_contains(frame->file, "/mesonbuild/") || text_contains(frame->file, "/lit/") ||
                      (text_ends(frame->file, "/subprocess.py") && text_among(frame->function, "run call"));
    return runs_tests ? FRAME_RUNS_TESTS : FRAME_IS_ORDINARY;
}

// "numpy" of a file in that package, or "threading" of threading.py.
static const char *file_package(struct arena *arena, const char *file)
{
    const char *inside = text_after(strstr(file, "-packages/"), "-packages/"), *library = strstr(file, "/python3");
    if (!inside && library && strchr(library + 1, '/'))
        inside = strchr(library + 1, '/') + 1;
    if (text_starts(file, "<frozen "))
        inside = file + strlen("<frozen ");
    return inside ? arena_strndup(arena, inside, strcspn(inside, "/.>")) : path_name(file);
}

const char *python_package(struct arena *arena, const struct frame *frame)
{
    if (frame_is_script(frame))
        return frame->file ? file_package(arena, frame->file) : NULL;
    const char *module = frame->module ? path_name(frame->module) : "", *tag = strstr(module, ".cpython-");
    return tag ? arena_strndup(arena, module, (size_t)(tag - module)) : NULL;
}

// One that multiprocessing, pytest-xdist or joblib has started, and sends its work to.
static bool frames_are_of_python_worker(const struct frames *frames)
{
    static const char *const entries[][2] = {{"/multiprocessing/spawn.py", "_main"},
                                             {"/execnet/gateway_base.py", "serve"},
                                             {"/popen_loky_posix.py", "<module>"}};
    FOR_EACH (frame, frames)
        for (size_t i = 0; i < COUNT_OF(entries) && frame_is_script(frame); i++)
            if (text_ends(frame->file, entries[i][0]) && text_equal(frame->function, entries[i][1]))
                return true;
    return false;
}

// What was typed at a prompt, or stands in a docstring.
static bool is_typed_in(const char *file)
{
    static const char *const names[] = {"<stdin", "<python-input-", "<ipython-input-", "<console>", "<doctest "};
    return text_starts_any(file, names, COUNT_OF(names));
}

// Libraries make code from text, and name it as they like: <string>, <__array_function__ internals>. That is the user's
// only where the program itself is a text of that name.
void python_executed_text_hide(struct frames *frames)
{
    const struct frame *outermost = NULL;
    FOR_EACH (frame, frames)
        outermost = frame_is_script(frame) ? frame : outermost;
    const char *program = outermost && !frames_are_of_python_worker(frames) ? outermost->file : NULL;
    FOR_EACH (frame, frames)
        if (frame_is_script(frame) && text_starts(frame->file, "<") && !is_typed_in(frame->file) &&
            !text_equal(frame->file, program))
            frame->user = false;
}

static const struct frame *python_frame_in(const struct report *report, const char *file_ending)
{
    FOR_EACH (thread, &report->threads)
        FOR_EACH (frame, &thread->frames)
            if (frame_is_script(frame) && text_ends(frame->file, file_ending))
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

static bool selects_tests(struct arena *arena, const struct report *report, const char *word, const char *previous)
{
    if (*word == '-' ||
        text_among(previous, "-c -k -m -o -p -W --rootdir --confcutdir --basetemp --ignore --deselect --cov "
                             "--junitxml --junit-xml --log-file"))
        return false;
    return text_contains(word, "::") || access(path_join(arena, report->process.start_directory, word), F_OK) == 0;
}

// `python -m pytest` also puts the folder on the search path. A worker's arguments say nothing of how it was started.
static void pytest_words_add(struct arena *arena, const struct report *report, struct strings *words)
{
    const struct strings *argv = &report->process.argv;
    size_t own = 1;
    while (own < argv->count && !text_among(path_name(argv->items[own]), "pytest py.test -mpytest"))
        own++;
    VECTOR_PUSH(arena, words, argv->count ? argv->items[0] : "python3");
    if (own >= argv->count) {
        VECTOR_PUSH(arena, words, "-m");
        VECTOR_PUSH(arena, words, "pytest");
        return;
    }
    if (own == 1 && argv->items[own][0] != '-') // the kernel has put the interpreter before the script
        words->count = 0;
    for (size_t i = 1; i < argv->count; i++)
        if (i <= own || !selects_tests(arena, report, argv->items[i], argv->items[i - 1]))
            VECTOR_PUSH(arena, words, argv->items[i]);
}

bool python_rerun(struct arena *arena, const struct report *report, struct strings *words)
{
    if (report->test && (python_frame_in(report, "/_pytest/runner.py") || is_fed_python(report))) {
        pytest_words_add(arena, report, words);
        VECTOR_PUSH(arena, words, pytest_argument(arena, report));
    }
    return words->count || is_fed_python(report);
}
