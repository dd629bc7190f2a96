// From a chain to the report's trail, and its `produced` origin.
#pragma once

#include "core/observe/blame/frame_statement.h"

// `name` is the value's at the culprit, and may have no text.
void trail_build(const struct frame_statement *culprit, const struct chain *chain, const struct name *name);
// Gives the trail's call its arguments. Needs the frames' values.
void examine_trail_arguments(struct examination *examination);
