// Parts of a text.
#pragma once

#include "core/base/vector.h"

#define SPACES " \t\r\n"

// It is empty if there is none.
struct span {
    const char *start, *end;
};

struct spans VECTOR_OF(struct span);

#define NO_SPAN ((struct span){0})

static inline size_t span_length(struct span span)
{
    return (size_t)(span.end - span.start);
}

char *span_text(struct arena *arena, struct span span);
// Whether it is one of the space-separated lower-case words, in any case.
bool span_among(struct span span, const char *words);
// Whether it is short and has only letters, as prose has and a generated secret has not. Punctuation may follow.
bool span_is_plain_word(struct span span);
// Whether it is made of such words, as db_host is.
bool span_is_plain_name(struct span span);
// Whether it stands where a secret would, but says that there is none: "none", "%s", "***", a mask.
bool span_is_placeholder(struct span span);
// Letters, digits and "_.-", which is what the names of options, settings and headers are made of. May be empty.
struct span name_at(const char *start);
// Sorts them, and joins those that touch.
void spans_merge(struct spans *spans);
