// A frame that is stopped in its prologue or epilogue. On aarch64, clang before 15 describes only the body between.
#pragma once

#include "core/stack/step.h"

// Whether the code that has just run has begun to take the frame down.
bool epilogue_has_begun(struct space *space, uint64_t address);
// Finds the caller's registers by following the rest of it.
MUST_CHECK bool epilogue_finish(struct stepper *stepper, const struct registers *frame, struct registers *caller);
// How far the instructions just before `address`, none earlier than `start`, have lowered the stack pointer.
uint64_t prologue_growth(struct space *space, uint64_t start, uint64_t address);
