// The line that a chain's value came from.
#pragma once

#include "core/observe/blame/frame_statement.h"

struct producer {
    enum how how;
    int line, column;
    uint64_t address;
    const char *expression, *function;
    struct frame *returned_at;
    struct strings argument_names; // variables that the call was given, and that have not been assigned since
};

// Whether the chain's last link was made in this function or inlined call.
bool chain_ends_in(const struct chain *chain, const struct site *site);
// Fails unless it is certain, and lies in this frame. `name` is the value's at the frame's own line.
MUST_CHECK bool producer_find(const struct frame_statement *opened, const struct chain *chain, const struct name *name,
                              struct producer *producer);
