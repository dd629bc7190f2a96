// What the calling convention alone says of a frame's caller, without unwind rules.
#pragma once

#include "core/stack/step.h"

// Strips the signature of pointer authentication. An overwritten return address stays as it is, for the report to show.
void return_address_settle(const struct target *target, struct registers *caller);
// For a frame that has run nothing since it was called.
bool call_undo(struct target *target, const struct registers *frame, struct registers *caller);
// Code made at run time has no rules, but most of it keeps a frame pointer.
enum step_result frame_pointer_step(struct target *target, const struct registers *frame, struct registers *caller);
