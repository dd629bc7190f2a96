// Reads the fixed messages that glibc and GLib leave behind when they abort. Their checks are static functions,
// so in a stripped library nothing else tells which one failed.
#pragma once

#include "core/base/arena.h"

enum failed_check {
    CHECK_UNKNOWN,
    CHECK_ASSERTION,
    CHECK_STACK_CANARY,
    CHECK_FORTIFIED_SIZE,
    CHECK_DOUBLE_FREE,
    CHECK_INVALID_FREE,
    CHECK_HEAP_STRUCTURE,
};

struct abort_message {
    enum failed_check check;
    const char *assertion; // "assertion failed: x > 0", or NULL
};

// `text` may be NULL.
struct abort_message abort_message_parse(struct arena *arena, const char *text);
