// Compares two functions in different modules, by their addresses.
#pragma once

#include "core/stack/examination.h"

// The same instructions, but for what a linker fills in.
bool functions_are_alike(struct examination *examination, uint64_t first, uint64_t second);
// False if either has no DWARF.
bool signatures_are_alike(struct examination *examination, uint64_t first, uint64_t second);
