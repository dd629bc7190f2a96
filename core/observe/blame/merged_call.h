// An optimiser makes one call of several that never return, such as those of abort, and gives it the line of any.
#pragma once

#include "core/stack/examination.h"

// Notes the other lines that the culprit's may be.
void examine_merged_call(struct examination *examination);
