// The one list of the allocator's functions.
#pragma once

enum allocator_role {
    ALLOCATOR_GIVES = 1,
    ALLOCATOR_MAY_GIVE_NULL = 2,
    ALLOCATOR_TAKES = 4, // a block, as its first argument; one that also gives may move it
    ALLOCATOR_INNER = 8,
};

// 0 for any other function. It may be NULL.
unsigned allocator_role(const char *function);
