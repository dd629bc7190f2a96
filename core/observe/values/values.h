#pragma once

#include "core/stack/examination.h"

// The variables of the culprit, and of the user's other frames in its thread. Needs their sources.
void examine_values(struct examination *examination);
