// A call of the C API without the GIL.
#pragma once

#include "core/stack/examination.h"

void python_lock_check(struct examination *examination);
