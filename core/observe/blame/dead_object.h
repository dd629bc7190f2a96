// A polymorphic object whose vtable pointer leads to no vtable.
#pragma once

#include "core/observe/blame/frame_statement.h"

// Fills in the observations if the chain's value was read through such an object's vtable pointer, or is that pointer.
// The name is the object's, or that of the pointer to it, and may have no text.
MUST_CHECK bool dead_object_find(const struct frame_statement *culprit, const struct chain *chain, struct name *name);
