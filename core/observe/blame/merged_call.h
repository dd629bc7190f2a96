// An optimiser makes one call of several that never return, such as those of abort, and gives it the line of any.
#pragma once

#include "core/flow/graph/activation.h"

// Where several ways meet, with no branch between that and the activation's call. NO_NODE if none do.
size_t join_before_call(const struct activation *activation);
// Notes the other lines that the culprit's may be.
void examine_merged_call(struct examination *examination);
