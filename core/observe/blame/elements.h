// An element that is not there: its container is empty, or its index lies outside.
#pragma once

#include "core/observe/blame/frame_statement.h"

// Looks along the paths that lead to the chain's value, and fills in the observations. The result names the container,
// and has no text if none is to blame.
struct name missing_element_find(const struct frame_statement *culprit, const struct chain *chain);
