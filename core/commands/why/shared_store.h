// An optimiser gives an instruction that stands for several statements the line of any of them.
#pragma once

#include "core/flow/graph/activation.h"

// For a store that is the frame's own instruction. Moves the frame to the right line or takes its line away, with a
// note in `crash`, where the machine code shows that the store may be shared.
void shared_store_place(struct report *crash, struct activation *activation, struct frame *frame);
