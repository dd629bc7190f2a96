// What a name says about the value that it holds.
#pragma once

#include "core/base/vector.h"

#include <stdint.h>

// From the least secret to the most.
enum secrecy {
    NOT_SECRET,
    SECRET_IF_INPUT,     // a bare key or token: its text and bytes, unless they are the program's own literal
    SECRET_IF_TEXT,      // pass or pwd, which also name rounds and folders: its text and bytes, or a large number
    SECRET_UNLESS_SMALL, // api_key, token_count: anything but a small number
    SECRET_ALWAYS,
};

// By the `secret` setting's words.
enum secrecy name_secrecy(const char *name, const struct strings *words);
// An enum counts as 0.
bool number_is_secret(int64_t number, enum secrecy secrecy);
