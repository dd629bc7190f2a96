#pragma once

#include "core/stack/examination.h"

// For an error that is an exception: what it is and where it was thrown, or that it was handled after all.
void examine_exception(struct examination *examination);
