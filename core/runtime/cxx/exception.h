// A thrown C++ object. A type is the address of its type_info.
#pragma once

#include "core/stack/examination.h"

uint64_t cxx_exception_type(struct target *target, uint64_t object);
// NULL if it cannot be read.
const char *cxx_type_name(struct examination *examination, uint64_t type);
// Records its type and its text.
void cxx_exception_describe(struct examination *examination, uint64_t object, uint64_t type);
// Adds the origin, if the shim still has it.
void cxx_throw_site_find(struct examination *examination, uint64_t object, uint64_t type);
