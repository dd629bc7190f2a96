// Which parts of a frame can be written through a pointer, because the function has taken their address.
#pragma once

#include "core/flow/graph/activation.h"

// Whether, once `node` runs, a pointer to the slot may exist.
bool slot_has_escaped(struct activation *activation, uint64_t address, size_t node);
// The same for any node. The graph does not have the way back to a setjmp.
bool slot_ever_escapes(struct activation *activation, uint64_t address);
// Whether an array below the slot may have run over into it, and left `value` there.
bool slot_may_be_overrun(struct activation *activation, uint64_t address, uint64_t value);
