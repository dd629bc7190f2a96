// Whether one instruction must have run before another, by a module's file alone.
#pragma once

#include "core/debuginfo/module.h"

// Both are addresses in the file, and in one function with DWARF. False in any doubt.
bool code_always_passes(struct module *module, uint64_t earlier, uint64_t later);
