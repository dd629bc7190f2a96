// The secrets that have been met so far, so that their copies can be found under any name.
#pragma once

#include "core/base/table.h"
#include "core/privacy/span.h"

// Zero all but the first three.
struct secrets {
    struct arena *arena;
    const struct strings *words; // the `secret` setting; with none, nothing is a secret
    const char *folder;          // the working directory, which is no secret though its name be pwd; may be NULL
    struct table known, by_start, windows;
};

void secrets_add(struct secrets *secrets, const char *secret);
// Adds what a search for shapes has found.
void secrets_add_spans(struct secrets *secrets, const struct spans *spans);
// Adds those that show by their shape in a text.
void secrets_add_from_text(struct secrets *secrets, const char *text);
// The same for "NAME=value" entries, and the whole value of one with a secret's name.
void secrets_add_from_environment(struct secrets *secrets, const struct strings *entries);
// Whole copies, and long parts. `is_cut` says that the text went on, perhaps with the rest of a copy.
void secrets_find_copies(const struct secrets *secrets, const char *text, bool is_cut, struct spans *found);
