#include "core/privacy/span.h"

#include "core/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { PLAIN_WORD_MAX = 15, HUMPS_MAX = 2, LISTED_WORD_MAX = 32 };

char *span_text(struct arena *arena, struct span span)
{
    return arena_strndup(arena, span.start, span_length(span));
}

bool span_among(struct span span, const char *words)
{
    char word[LISTED_WORD_MAX + 1] = "";
    if (span_length(span) > LISTED_WORD_MAX)
        return false;
    for (size_t i = 0; i < span_length(span); i++)
        word[i] = (char)tolower((unsigned char)span.start[i]);
    return !strchr(word, ' ') && text_among(word, words);
}

bool span_is_plain_word(struct span span)
{
    const char *at = span.start;
    int humps = 0;
    for (; at < span.end && isalpha((unsigned char)*at); at++)
        humps += at > span.start && isupper((unsigned char)*at) && islower((unsigned char)at[-1]);
    bool is_word = at - span.start <= PLAIN_WORD_MAX && humps <= HUMPS_MAX;
    while (at < span.end && ispunct((unsigned char)*at))
        at++;
    return is_word && at == span.end;
}

bool span_is_plain_name(struct span span)
{
    for (const char *at = span.start; at < span.end; at++) {
        if (!strchr("_.-", *at))
            continue;
        if (!span_is_plain_word((struct span){span.start, at}))
            return false;
        span.start = at + 1;
    }
    return span_is_plain_word(span);
}

bool span_is_placeholder(struct span span)
{
    return strspn(span.start, "*") >= span_length(span) ||
           span_among(span, "%s null (null) nil none true false yes no on off " MASK);
}

struct span name_at(const char *start)
{
    const char *end = start;
    while (isalnum((unsigned char)*end) || *end == '_' || *end == '.' || *end == '-')
        end++;
    return (struct span){start, end};
}

static int span_compare(const void *left, const void *right)
{
    return COMPARE(((const struct span *)left)->start, ((const struct span *)right)->start);
}

void spans_merge(struct spans *spans)
{
    VECTOR_SORT(spans, span_compare);
    size_t kept = 0;
    FOR_EACH (span, spans) {
        struct span *last = kept ? &spans->items[kept - 1] : NULL;
        if (!last || span->start > last->end)
            spans->items[kept++] = *span;
        else if (span->end > last->end)
            last->end = span->end;
    }
    spans->count = kept;
}
