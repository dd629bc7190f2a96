// Reads a line of C or C++ just far enough to list what it follows, calls, passes and divides by, with their values.
#pragma once

#include "core/collect/site.h"

enum use_type { USE_FOLLOWED, USE_RECEIVER, USE_CALLED, USE_DIVISOR, USE_ARGUMENT };

struct use {
    enum use_type type;
    const char *text;
    int column, length;               // of what to underline, from 1
    int operator_start, operator_end; // the columns that a compiler gives to the access itself
    struct object object;

    // USE_FOLLOWED: the bytes reached, from the pointer's value.
    bool has_reach;
    uint64_t reach_start, reach_size;
    // The expression is a member, this far into what its own pointer points at.
    bool is_link;
    uint64_t link_offset;

    const char *function; // USE_ARGUMENT
    int position;
};

struct uses {
    struct use *items;
    size_t count, capacity;
    bool may_hide_more; // the line has a call or an unknown name, either of which may be a macro
};

struct uses uses_in_line(const struct site *site, const char *line);
