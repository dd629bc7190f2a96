// What a function has printed on the way to where it stands, from the arguments of its calls.
#pragma once

#include "core/flow/name/site.h"

struct printed_text {
    const char *text;                    // what cannot be had is left as "..." or as its conversion
    struct VECTOR_OF(uint64_t) pointers; // all that those calls were given
};

struct printed_text printed_text_find(const struct site *site);
