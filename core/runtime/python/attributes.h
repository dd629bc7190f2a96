// The attributes of an instance of a class that is written in Python.
#pragma once

#include "core/runtime/python/interpreter.h"

struct python_attribute {
    const char *name;
    uint64_t object;
};

struct python_attributes VECTOR_OF(struct python_attribute);

// Empty if it has none, or has contents that are no attributes, as a subclass of dict has.
struct python_attributes python_attributes_of(const struct python *python, uint64_t object);
