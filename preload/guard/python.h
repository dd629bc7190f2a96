// CPython without the GIL keeps its objects in an allocator of its own, and refuses to start if it is told otherwise.
#pragma once

#include <stdbool.h>

bool python_hides_objects(void);
