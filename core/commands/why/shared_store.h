// The line of a store that an optimiser has made from several statements.
#pragma once

#include "core/commands/why/store_stack.h"

// Keeps the compiler's line, moves it to the one statement that fits, or takes it away. A note tells of any doubt.
void shared_store_place(struct report *crash, struct frame *culprit, const struct store_sharing *sharing);
