#include "core/privacy/mask.h"

#include "core/base/text.h"
#include "core/privacy/quoted.h"
#include "core/privacy/shapes.h"
#include "core/report/texts.h"

#include <string.h>

// A copy may come before the text that shows it to be a secret, so the report is gone through twice.
enum round { LEARNING, MASKING };

struct masking {
    struct report *report;
    struct secrets *secrets;
    struct arena *scratch;
    enum round round;
    bool has_mask;
    const char *summary; // before it is masked
};

static struct shape_search search_start(const struct masking *masking)
{
    return (struct shape_search){masking->scratch, .words = masking->secrets->words};
}

// A secret such as "mask" must not be found in the masks of an earlier run.
static void old_masks_drop(const char *text, struct spans *found)
{
    size_t kept = 0;
    FOR_EACH (span, found) {
        bool is_in_mask = false;
        for (size_t back = 0; back + span_length(*span) <= strlen(MASK) && back <= (size_t)(span->start - text); back++)
            is_in_mask |= text_starts(span->start - back, MASK);
        if (!is_in_mask)
            found->items[kept++] = *span;
    }
    found->count = kept;
}

// In order, and apart. None while learning.
static struct spans secrets_in(struct masking *masking, struct shape_search *search, const char *text, bool is_cut)
{
    struct spans found = {0};
    shapes_find(search, text, is_cut, &found);
    if (masking->round == LEARNING) {
        secrets_add_spans(masking->secrets, &found);
        return (struct spans){0};
    }
    secrets_find_copies(masking->secrets, text, is_cut, &found);
    old_masks_drop(text, &found);
    spans_merge(&found);
    return found;
}

static const char *spans_mask(struct masking *masking, const char *text, const struct spans *spans)
{
    masking->has_mask |= spans->count || text_contains(text, MASK);
    if (!spans->count)
        return text;
    struct buffer out = buffer_in(masking->report->arena);
    FOR_EACH (span, spans) {
        buffer_add_bytes(&out, text, (size_t)(span->start - text));
        buffer_add(&out, MASK);
        text = span->end;
    }
    buffer_add(&out, text);
    return out.text;
}

// A password may well be "read". In the summary, a lone word that the program's message lacks is our own.
static void own_words_drop(const struct masking *masking, const char *summary, struct spans *found)
{
    size_t kept = 0;
    FOR_EACH (span, found) {
        bool stands_alone = (span->start == summary || span->start[-1] == ' ') && strchr(" ", *span->end);
        if (!stands_alone || !span_is_plain_word(*span) || memchr(summary, '"', (size_t)(span->start - summary)) ||
            text_contains(masking->report->message, span_text(masking->scratch, *span)))
            found->items[kept++] = *span;
    }
    found->count = kept;
}

// A test's password may well be "password". The name that the summary opens with is the source's, and no copy.
static void prose_mask(struct masking *masking, const char **text)
{
    const struct report *report = masking->report;
    bool is_summary = text == &report->summary || (report->findings.count && text == &report->findings.items->text &&
                                                   text_starts(masking->summary, *text));
    const char *past_name = is_summary && report->expression ? text_after(*text, report->expression) : NULL;
    struct shape_search search = search_start(masking);
    struct spans found = secrets_in(masking, &search, text_starts(past_name, " ") ? past_name : *text, false);
    if (is_summary && !report->exception_type)
        own_words_drop(masking, *text, &found);
    *text = spans_mask(masking, *text, &found);
}

static void value_mask(struct masking *masking, const char **text)
{
    struct shape_search search = search_start(masking);
    struct quoted_list strings = quoted_strings(masking->scratch, *text);
    struct spans written = {0};
    FOR_EACH (string, &strings) {
        struct spans found = secrets_in(masking, &search, string->bytes, string->is_cut);
        FOR_EACH (span, &found) {
            struct span part = {string->place[span->start - string->bytes], string->place[span->end - string->bytes]};
            VECTOR_PUSH(masking->scratch, &written, span->start == string->bytes && !*span->end ? string->whole : part);
        }
    }
    *text = spans_mask(masking, *text, &written);
}

// The first word stays, unless it is a title with a secret's shape: a password may well be the program's name.
static void command_mask(struct masking *masking)
{
    struct report_process *process = &masking->report->process;
    struct shape_search search = search_start(masking);
    struct strings masked = {0}; // the words may be a target's, which has more reports to come
    FOR_EACH (word, &process->argv) {
        struct spans found = {0};
        if (masked.count)
            found = secrets_in(masking, &search, *word, false);
        else
            shapes_find(&search, *word, false, &found);
        spans_merge(&found);
        process->argv_masked |= found.count > 0;
        VECTOR_PUSH(masking->report->arena, &masked, spans_mask(masking, *word, &found));
    }
    process->argv = masked;
}

static void text_mask(const char **text, enum text_sort sort, void *masking)
{
    if (sort == TEXT_VALUE)
        value_mask(masking, text);
    else if (sort == TEXT_PROSE)
        prose_mask(masking, text);
}

static bool has_masked_variable(const struct report *report)
{
    FOR_EACH (frame, report_frames(report))
        FOR_EACH (value, &frame->values)
            if (value->state == STATE_MASKED)
                return true;
    return false;
}

void why_drop_arguments(struct report *report)
{
    report->why = report->why ? WHY_WITHOUT_COMMAND : NULL;
}

void report_mask(struct report *report, struct secrets *secrets)
{
    if (!secrets->words->count)
        return;
    SCOPED_ARENA(scratch);
    struct masking masking = {report, secrets, scratch, LEARNING, has_masked_variable(report), report->summary};
    for (; masking.round <= MASKING; masking.round++) {
        command_mask(&masking);
        report_each_text(report, text_mask, &masking);
    }
    if (report->process.argv_masked)
        why_drop_arguments(report);
    if (masking.has_mask)
        report_note(report, "To see what is masked, set FAULTLINE_SECRET=none for the program.");
}
