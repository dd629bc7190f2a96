#include "core/report/rerun.h"

#include "core/base/text.h"
#include "core/report/interpreter.h"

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

struct strings rerun_command(struct arena *arena, const struct report *report)
{
    struct strings words = {0};
    FOR_EACH_INTERPRETER (row)
        if ((*row)->rerun(arena, report, &words))
            return words;
    return report->process.argv.count ? own_command(arena, report) : words;
}

const char *shell_quote(struct arena *arena, const char *word)
{
    bool expands_in_zsh = *word == '=';
    if (*word && !expands_in_zsh &&
        !word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-=./,@")])
        return word;
    if (text_equal(text_printable(arena, word), word))
        return arena_printf(arena, "'%s'", text_replace(arena, word, "'", "'\\''"));
    struct buffer quoted = buffer_in(arena);
    for (const char *at = word; *at; at++)
        buffer_printf(&quoted, (is_identifier_byte(*at) && *at > 0) || *at == ' ' ? "%c" : "\\x%02x", (uint8_t)*at);
    return arena_printf(arena, "$'%s'", quoted.text);
}

const char *why_command(struct arena *arena, const struct strings *command, bool may_show)
{
    enum { COMMAND_BYTES_MAX = 300 };
    struct strings quoted = {0};
    FOR_EACH (word, command)
        VECTOR_PUSH(arena, &quoted, shell_quote(arena, *word));
    const char *text = strings_join(arena, &quoted, " ");
    return may_show && strlen(text) <= COMMAND_BYTES_MAX ? arena_printf(arena, "faultline why -- %s", text)
                                                         : WHY_WITHOUT_COMMAND;
}
