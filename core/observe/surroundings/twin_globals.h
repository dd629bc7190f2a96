// A global that two modules define, and that the failure is about.
#pragma once

#include "core/stack/examination.h"

// Returns whether it has observed one.
bool twin_global_find(struct examination *examination);
