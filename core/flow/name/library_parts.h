// The parts of the standard library's objects that inlined code reads, as steps that the source would write.
#pragma once

#include "core/flow/name/path.h"

struct library_part {
    uint64_t offset;
    struct path step; // an index stands for all the elements
};

struct library_parts VECTOR_OF(struct library_part);

struct library_parts library_parts(struct activation *activation, const struct type *type);
