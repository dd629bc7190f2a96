#pragma once

#include "core/observe/blame/producer.h"

// Whether the chain's constant NULL is an inlined call's argument, which its caller has written as a literal. `name`
// is the value's in that call.
bool is_literal_argument(const struct frame_statement *opened, const struct chain *chain, const struct name *name);
