// The {{type name}} tags in a message.
#pragma once

#include "core/base/arena.h"

#include <stdbool.h>

struct tag {
    const char *start, *end; // in the message
    const char *type, *name;
};

// Finds the first well-formed tag in `text`. A type is one word; a name has no braces or line breaks.
bool tag_find(struct arena *arena, const char *text, struct tag *tag);
