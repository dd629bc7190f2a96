// Which values are masked.
#pragma once

#include "core/value/value.h"

struct secrets {
    const struct strings *words; // a name that holds one is a secret's
    struct arena *arena;
    struct strings strings; // those that have been masked so far, without their quotes
};

// Whether one of the words in its name, such as api_key or authToken, is a secret's. A small integer called key or
// token is an index or a code, and no secret. `integer` is NULL for any other value.
bool name_is_secret(const char *name, const int64_t *integer, const struct strings *words);
bool value_is_secret(struct target *target, const char *name, const struct value *value, const struct secrets *secrets);

// A password may go by another name in the frames that pass it on. Both take a string in its quotes.
void secret_remember(struct secrets *secrets, const char *quoted);
// Whether it equals a remembered string, one of them is a long part of the other, or it is cut within that one.
bool string_is_secret(const struct secrets *secrets, const char *quoted);
