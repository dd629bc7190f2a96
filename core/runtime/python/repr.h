// A Python object as short text, as repr would write it where that needs no code to run.
#pragma once

#include "core/privacy/secrets.h"
#include "core/runtime/python/interpreter.h"

// Of a frame's variable. NULL if it is no object, and MASK if its name makes all of it a secret. `secrets` is told of
// the strings that are left out.
const char *python_repr(const struct python *python, uint64_t frame, const char *name, uint64_t object,
                        struct secrets *secrets);
