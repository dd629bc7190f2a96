#pragma once

#include "core/stack/examination.h"

// Names the value that the fault is about, says what is wrong with it, and follows it back. Needs the culprit.
void examine_bad_value(struct examination *examination);
