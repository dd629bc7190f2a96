// The objects whose methods a thread is in.
#pragma once

#include "core/debuginfo/type.h"
#include "core/stack/examination.h"

struct receiver {
    uint64_t address;
    const struct type *class;
};

struct receivers VECTOR_OF(struct receiver);

// Innermost first, from so many of the stack's frames. Each object comes once for each of its classes.
struct receivers stack_receivers(struct examination *examination, struct stack *stack, size_t frame_count);
// The same for the crashed thread, up to its culprit.
struct receivers crash_receivers(struct examination *examination);
// NULL unless both have one object. It is the innermost of the first.
const struct receiver *receivers_share(const struct receivers *own, const struct receivers *others);

enum { RECEIVER_FRAMES_MAX = 16 };
