// The strings within a value's text, as C's formatter and Python's write them. A saved report has only that text.
#pragma once

#include "core/privacy/span.h"

// What stands for a NUL among a string's contents, so that they are a C string. It parts entries as well.
#define NUL_STAND_IN '\n'

struct quoted {
    struct span whole;  // with its prefix, its quotes and the dots of a cut
    const char *bytes;  // the contents, without escapes
    const char **place; // where each of those bytes is written, and then the closing quote
    bool is_cut;
};

struct quoted_list VECTOR_OF(struct quoted);

struct quoted_list quoted_strings(struct arena *arena, const char *text);
// Whether a character's own quotes start here, as they do in 34 '"'.
bool is_character_literal(const char *text, const char *at);
