// What a runtime prints as it aborts: an uncaught exception, or a failed assertion. Another tool's trace may follow.
#pragma once

#include "core/logparse/dialect.h"
#include "core/logparse/speaker.h"

enum { LAST_WORDS_MAX = 1024 };

struct last_words {
    int lines_left; // within which a trace may start; 0 if there are none
    bool is_ambiguous;
    char speaker[SPEAKER_MAX], type[LAST_WORDS_MAX], text[LAST_WORDS_MAX]; // an assertion has no type
};

void last_words_read(struct last_words *words, const struct speaker *speaker);
// For a trace that starts. Returns a copy if they may be its own, and else NULL.
const struct last_words *last_words_take(struct last_words *words, const struct speaker *speaker, struct arena *arena);
// For one that has ended. They count only if its frames bear them out. They may be NULL.
void last_words_apply(const struct last_words *words, struct report *report);
