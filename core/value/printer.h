// What the standard library's classes hold, for libstdc++ and libc++.
#pragma once

#include "core/value/value.h"

enum shape {
    SHAPE_TEXT,     // the child is the first of `count` characters
    SHAPE_SEQUENCE, // the children are the first of `count` elements
    SHAPE_MAPPING,  // the same, each as a key and a value
    SHAPE_HOLDER,   // the children are all that it holds
    SHAPE_POINTER,  // the child is the plain pointer inside
    SHAPE_ITERATOR, // the child is the element, where there is known to be one
    SHAPE_WRAPPER,  // it is as good as its child
};

enum verdict {
    CONTENTS_SOUND,
    CONTENTS_CORRUPT, // its fields contradict each other; the children so far were reached before that
    CONTENTS_UNAVAILABLE,
    CONTENTS_UNKNOWN_LAYOUT,
};

struct contents {
    enum verdict verdict;
    enum shape shape;
    const char *label; // such as "map"
    struct values children;
    uint64_t count;
    bool has_more;    // than `count`, which is only as far as they were counted
    bool is_spent;    // an iterator at the end, or a weak pointer whose object is gone
    uint64_t address; // where an iterator is, or the end of a sequence that an iterator cannot tell by itself
};

// With at most `limit` elements. False if no printer is for its type.
bool printer_read(struct arena *arena, struct target *target, const struct value *value, size_t limit,
                  struct contents *contents);
// The plain pointer inside a std::unique_ptr or std::shared_ptr; anything else as it is.
struct value value_unwrap_pointer(struct target *target, const struct value *value);
// Whether all its bytes are zero, which those of its class never are once it is constructed.
bool value_is_blank(struct target *target, const struct value *value);
