// A C++ exception in flight.
#pragma once

#include "preload/wire/exceptions.h"

#include <stdbool.h>

// From the unwinder's record. NULL for another language's exception.
const void *thrown_object(const void *unwinding);
// The one that this thread's innermost handler has, or NULL.
const void *thrown_object_in_hand(void);
// Mangled.
const char *thrown_type_name(const void *object);
// The shim's record of its throw. False if that has been overwritten.
bool thrown_record_find(const void *object, struct wire_throw *found);
