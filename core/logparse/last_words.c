#include "core/logparse/last_words.h"

#include "core/base/text.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

enum { LINES_BEFORE_TRACE_MAX = 20, ABORT_FRAMES_MAX = 24 };

// If two processes say different things, the log does not tell whose trace comes first.
static void part_set(struct last_words *words, char *part, const char *text, size_t length)
{
    length = length < LAST_WORDS_MAX ? length : LAST_WORDS_MAX - 1;
    words->is_ambiguous |= *part && (strlen(part) != length || strncmp(part, text, length) != 0);
    snprintf(part, LAST_WORDS_MAX, "%.*s", (int)length, text);
}

void last_words_read(struct last_words *words, const struct speaker *speaker)
{
    const char *line = speaker->text, *gnu = line_after(line, "terminate called after throwing an instance of '");
    const char *llvm = text_contains(line, "terminating ") ? line_after(line, " uncaught exception of type ") : NULL;
    const char *what = words->lines_left && *words->type ? line_after(line, "what():  ") : NULL;
    bool is_assertion = text_contains(line, ": Assertion `") && text_ends(line, "' failed.");
    if (!gnu && !llvm && !what && !is_assertion) {
        words->lines_left -= words->lines_left > 0;
        return;
    }
    if (!words->lines_left)
        *words = (struct last_words){0};
    words->is_ambiguous |=
        words->lines_left && (!text_equal(words->speaker, speaker->name) || is_assertion != !*words->type);
    words->lines_left = LINES_BEFORE_TRACE_MAX;
    memcpy(words->speaker, speaker->name, sizeof words->speaker);
    const char *text = llvm ? line_after(llvm, ": ") : is_assertion ? line : what;
    if (gnu || llvm)
        part_set(words, words->type, gnu ? gnu : llvm,
                 gnu ? strlen(gnu) - text_ends(gnu, "'") : strlen(llvm) - (text ? strlen(text) + strlen(": ") : 0));
    if (text)
        part_set(words, words->text, text, strlen(text));
}

const struct last_words *last_words_take(struct last_words *words, const struct speaker *speaker, struct arena *arena)
{
    if (!words->lines_left || (*words->speaker && !text_equal(words->speaker, speaker->name)))
        return NULL;
    words->lines_left = 0;
    return words->is_ambiguous ? NULL : arena_copy(arena, words, sizeof *words);
}

static bool frames_have(const struct frames *frames, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; i < frames->count && i < ABORT_FRAMES_MAX; i++)
        if (text_starts_any(frames->items[i].function, prefixes, count))
            return true;
    return false;
}

// Only the runtime's own handler prints an exception. Under another, the words were some other process's.
static bool has_foreign_handler(const struct frames *frames)
{
    const struct frame *abort = frames_find(frames, ABORT_FRAMES_MAX, "abort __GI_abort");
    const char *handler = abort && abort + 1 < frames->items + frames->count ? abort[1].function : NULL;
    return handler && !text_contains(handler, "verbose_terminate_handler") && !text_contains(handler, "abort_message");
}

void last_words_apply(const struct last_words *words, struct report *report)
{
    static const char *const throwing[] = {"__cxa_throw",    "__cxa_rethrow",   "__gxx_personality_v0",
                                           "std::terminate", "_ZSt9terminatev", "std::rethrow_exception"};
    static const char *const asserting[] = {"__assert_fail"};
    const struct frames *frames = report_frames(report);
    if (!words || report->message || (report->seen.signal.number != SIGABRT && !report_is_mere_stack(report)))
        return;
    if (*words->type && frames_have(frames, throwing, COUNT_OF(throwing)) && !has_foreign_handler(frames)) {
        report->exception_type = words->type;
        report->seen.exception =
            (struct seen_exception){SEEN_IN_LOG, words->type, *words->text ? words->text : NULL, .is_failure = true};
    } else if (!*words->type && frames_have(frames, asserting, COUNT_OF(asserting))) {
        report->message = words->text;
        report->seen.abort = (struct seen_abort){SEEN_IN_LOG, .message = words->text};
    }
}
