// The structs that a failure is about: those that the bad value lay in, or that may have been overrun.
#pragma once

#include "core/flow/name/path.h"

struct touched_object {
    const struct type *type; // as the failing code has it
    uint64_t address;        // 0 if unknown
    struct activation *activation;
    struct term *pointer;
    struct amount bad_offset; // unknown if only its size is in question
};

struct touched_objects VECTOR_OF(struct touched_object);

struct touched_objects touched_objects_find(struct examination *examination);
