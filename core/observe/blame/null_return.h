// The line of a constant, which an optimiser may have shared or moved.
#pragma once

#include "core/observe/blame/frame_statement.h"

// The token on the line that spells the constant that the chain ends in, or NULL.
const char *literal_among(const struct tokens *tokens, int line, const struct chain *chain);
// The callee's `place` as a frame, if that is certainly where it made the chain's NULL. `place` may be NULL.
struct frame *null_return_frame(const struct site *caller, const struct chain *chain, const struct place *place,
                                bool is_optimised);
