// Before version 17, LLVM places variables from the stack pointer as it is in the function's body, also while a call's
// arguments are pushed. Private to this folder.
#pragma once

#include "core/debuginfo/places.h"

// How far below that the stack pointer is at `address`, by the unwind tables.
uint64_t pushed_arguments_size(const struct place *function, uint64_t address);
// Whether it has moved at all, by the code around `address`. This needs no tables, which say nothing of the stack
// pointer in a function with a frame pointer.
bool arguments_may_be_pushed(const struct place *function, uint64_t address);
