// Of the paths that are true of a value, the one that its author wrote. A wrong name is worse than none.
#pragma once

#include "core/flow/name/occurrences.h"

struct candidate {
    const struct path *path;
    struct term *term;
    uint64_t value;
    struct paths accesses; // what the instruction reaches through it
    bool needs_access;     // only its being spelled with one of them speaks for it
    bool needs_spelling;   // the code has not read it there
};

struct candidates VECTOR_OF(struct candidate);

struct name {
    const char *text; // NULL if there is none
    const struct path *path;
    struct term *term;
    uint64_t value;
    bool is_spelled;
    struct token_range range; // if so
};

struct name name_choose(const struct statement *statement, const struct candidates *candidates);
