#pragma once

#include "core/runtime/python/interpreter.h"

// Whether a str or bytes is the program's own: a name, or a constant of this frame's code or of a caller's.
bool python_is_literal(const struct python *python, uint64_t frame, uint64_t object);
