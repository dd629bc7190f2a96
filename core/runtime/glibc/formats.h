// What the format of a printf or a scanf demands of the call's other arguments, and makes of them.
#pragma once

#include "core/target/target.h"

struct conversion {
    int position;     // among the call's arguments that are no floating-point numbers, from 0
    const char *text; // such as "%ld"
};

struct conversions VECTOR_OF(struct conversion);

// Which argument is the format, or -1 for another function.
int libc_format_position(const char *function);
bool libc_format_is_scanned(const char *function);
// Those whose argument must be a pointer. `first` is the position after the format's.
struct conversions format_pointer_conversions(struct arena *arena, const char *format, bool is_scanned, int first);

// Those that are no floating-point numbers, in order.
struct format_arguments VECTOR_OF(uint64_t);

// What printf would write. A conversion whose argument is not among these stays as it is.
const char *format_expand(struct arena *arena, struct target *target, const char *format,
                          const struct format_arguments *arguments);
