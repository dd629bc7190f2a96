// The stack of a store that a watchpoint has caught.
#pragma once

#include "config/settings.h"
#include "core/report/report.h"
#include "core/target/target.h"

enum { NEIGHBOUR_LINES = 6 };

// An optimiser gives an instruction that stands for several statements the line of any of them.
struct store_sharing {
    enum {
        STORE_OWN,
        STORE_WIDE,          // it covers more than the word
        STORE_BRANCHES,      // it may end more than one branch
        STORE_TWO_CONSTANTS, // the same, and the code picks one of two constants for it
        STORE_LINELESS,      // the compiler has given it no line, so it shows an earlier instruction's
    } sort;
    bool has_own_store[2 * NEIGHBOUR_LINES + 1]; // for the lines around the instruction's, which is in the middle
};

struct store_stack {
    struct frames frames; // not yet told apart by the rules
    struct store_sharing sharing;
};

// The target's one thread is just past the store to the word. It is read in a worker. Empty on failure.
struct store_stack store_stack_take(struct arena *arena, struct target *target, const struct settings *settings,
                                    const struct watched_word *word);
