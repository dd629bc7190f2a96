// The statuses that a program may end with, from some place in main on.
#pragma once

#include "core/stack/examination.h"

struct walk_start {
    uint64_t address;
    uint64_t stack_pointer, frame_pointer; // 0 at the function's entry; else the target has its frame's variables
    bool is_in_handler; // so the result is a C++ exception; a status that is taken from that counts as the one
};

// Ways that end in an abort or another exception do not count. One that cannot be followed may succeed.
struct endings {
    bool may_succeed, may_give_status, may_fail_otherwise;
};

struct endings endings_find(struct examination *examination, struct walk_start start, int status);
