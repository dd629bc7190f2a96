// Variables on the culprit's line that lead to something which is no longer, or not yet, alive.
#pragma once

#include "core/stack/examination.h"

// Needs the values and the heap history.
void examine_lifetimes(struct examination *examination);
