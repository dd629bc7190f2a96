#include "core/privacy/program_text.h"

#include "core/base/path.h"
#include "core/base/text.h"
#include "core/privacy/mask.h"
#include "core/privacy/quoted.h"
#include "core/report/texts.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define LEFT_OUT "<text>"

enum { ARGUMENT_COPY_MIN = 4, ARGUMENTS_SOUGHT_MAX = 256 };

struct dropping {
    struct report *report;
    struct strings dropped; // texts that the summary and the details may repeat
};

// UTF-8's continuation bytes do not count, so that a wide string has the same length as a narrow one.
static size_t character_count(const char *bytes)
{
    size_t count = 0;
    for (const char *at = bytes; *at; at++)
        count += (*at & 0xc0) != 0x80;
    return count;
}

static const char *length_remark(struct arena *arena, const struct quoted *string)
{
    if (text_contains(string->bytes, MASK))
        return LEFT_OUT;
    if (!*string->bytes && !string->is_cut)
        return span_text(arena, string->whole);
    bool is_bytes = *string->whole.start == 'b' || !text_equal(text_valid(arena, string->bytes), string->bytes);
    size_t count = is_bytes ? strlen(string->bytes) : character_count(string->bytes);
    return arena_printf(arena, "<%s%s>", string->is_cut ? "at least " : "",
                        text_count(arena, count, is_bytes ? "byte" : "character"));
}

static const char *strings_drop(struct arena *arena, const char *text)
{
    struct buffer out = buffer_in(arena);
    struct quoted_list strings = quoted_strings(arena, text);
    FOR_EACH (string, &strings) {
        buffer_add_bytes(&out, text, (size_t)(string->whole.start - text));
        buffer_add(&out, length_remark(arena, string));
        text = string->whole.end;
    }
    buffer_add(&out, text);
    return out.text;
}

// The closing brace of a list that may spell a text, such as {104 'h', 105 'i'}, or NULL. A report that does not say
// who wrote it has bytes as plain numbers too, so there any list of small ones may.
static const char *byte_list_end(const char *text, const char *opening, bool has_bytes_as_numbers)
{
    bool spells = false;
    for (const char *at = opening + 1;; at += strlen(", ")) {
        char *end;
        long number = strtol(at, &end, 10);
        if (end == at && !text_starts(at, "..."))
            return NULL;
        bool is_character = *end == ' ' && is_character_literal(text, end + 1);
        spells |= is_character || (has_bytes_as_numbers && (number >= ' ' || number < 0));
        if (!is_character && (number < SCHAR_MIN || number > UCHAR_MAX))
            return NULL;
        at = end + (is_character ? strlen(" 'c'") : strspn(end, "."));
        if (!text_starts(at, ", "))
            return spells && *at == '}' ? at : NULL;
    }
}

static const char *byte_lists_drop(const struct report *report, const char *text)
{
    struct buffer out = buffer_in(report->arena);
    for (const char *at = text; *at; at++) {
        const char *end = *at == '{' ? byte_list_end(text, at, !report->written_by) : NULL;
        if (end)
            buffer_add(&out, "{...}");
        else
            buffer_add_bytes(&out, at, 1);
        at = end ? end : at;
    }
    return out.text;
}

static void value_drop(const char **text, enum text_sort sort, void *argument)
{
    struct report *report = argument;
    if (sort == TEXT_VALUE)
        *text = byte_lists_drop(report, strings_drop(report->arena, *text));
}

// Whether it is a part of what stays in any case.
static bool stays(const struct report *report, const char *text)
{
    for (size_t i = 0; report->source && i < report->source->lines.count; i++)
        if (text_contains(report->source->lines.items[i], text))
            return true;
    return text_contains(report->message, text) || text_contains(report->expression, text);
}

// Our own sentences quote a path or a literal, at most one each.
static const char *quotation_drop(const struct report *report, const char *sentence)
{
    const char *first = strchr(sentence, '"'), *last = strrchr(sentence, '"');
    if (first == last || stays(report, span_text(report->arena, (struct span){first, last + 1})))
        return sentence;
    return arena_printf(report->arena, "%.*s" LEFT_OUT "%s", (int)(first - sentence), sentence, last + 1);
}

static const char *words_replace(struct arena *arena, const char *text, const char *word)
{
    struct buffer out = buffer_in(arena);
    for (const char *copy; (copy = text_word(text, word)); text = copy + strlen(word))
        buffer_printf(&out, "%.*s" LEFT_OUT, (int)(copy - text), text);
    buffer_add(&out, text);
    return out.text;
}

static void sentence_drop(const struct dropping *dropping, const char **sentence)
{
    if (!*sentence)
        return;
    *sentence = quotation_drop(dropping->report, *sentence);
    FOR_EACH (text, &dropping->dropped)
        if (text_word(*sentence, *text))
            *sentence = words_replace(dropping->report->arena, *sentence, *text);
}

static void text_drop(struct dropping *dropping, const char **text)
{
    if (*text && !stays(dropping->report, *text))
        VECTOR_PUSH(dropping->report->arena, &dropping->dropped, *text);
    *text = *text ? LEFT_OUT : NULL;
}

// What a framework has said through faultline.h. Other origins are named by an expression or a message.
static void origin_drop(struct dropping *dropping, struct origin *origin)
{
    if (origin->role == ROLE_DEFINED || origin->role == ROLE_INPUT || origin->role == ROLE_OTHER)
        text_drop(dropping, &origin->name);
    text_drop(dropping, &origin->scope);
    FOR_EACH (context, &origin->contexts)
        text_drop(dropping, &context->text);
}

// A sentence may name a file that was an argument. A plain word or a number there is more likely our own.
static void arguments_drop(struct dropping *dropping)
{
    struct report *report = dropping->report;
    struct strings *argv = &report->process.argv;
    for (size_t i = 1; i < argv->count && i <= ARGUMENTS_SOUGHT_MAX; i++) {
        const char *copies[] = {argv->items[i], path_name(argv->items[i])};
        for (const char **copy = copies; copy < copies + COUNT_OF(copies); copy++) {
            bool is_telling = strlen(*copy) >= ARGUMENT_COPY_MIN && (*copy)[strspn(*copy, "-0123456789")] &&
                              !span_is_plain_word((struct span){*copy, strchr(*copy, '\0')});
            if (is_telling && !(report->culprit && text_ends(report->culprit->file, *copy)))
                text_drop(dropping, copy);
        }
    }
    if (argv->count) { // the first word may be a title that the program has made up
        argv->items[0] = report_program_name(report);
        argv->count = 1;
    }
    report->process.variables.count = 0;
    why_drop_arguments(report);
}

void report_drop_program_text(struct report *report)
{
    struct dropping dropping = {report, {0}};
    report_each_text(report, value_drop, report);
    arguments_drop(&dropping);
    FOR_EACH (origin, &report->origins)
        origin_drop(&dropping, origin);
    sentence_drop(&dropping, &report->summary);
    FOR_EACH (finding, &report->findings)
        sentence_drop(&dropping, &finding->text);
    FOR_EACH (detail, &report->details)
        sentence_drop(&dropping, detail);
    if (text_contains(report->test, "::") && text_ends(report->test, "]")) // pytest's parameters
        report->test = arena_printf(report->arena, "%.*s[...]", (int)strcspn(report->test, "["), report->test);
    report_note(report, "The program's arguments and strings are left out; export --program-text includes them.");
}
