// A C++ function without a return statement, whose optimised code runs on into whatever follows it.
#pragma once

#include "core/stack/examination.h"

// If that has happened, makes the function the stack's innermost frame, and says so in the observations.
void past_end_find(struct examination *examination);
