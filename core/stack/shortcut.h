// What a step from one address did, to be repeated without its rules. A deep recursion has few addresses.
#pragma once

#include "core/debuginfo/frame_rules.h"

struct shortcut;

// NULL if the frame keeps its registers at no fixed distance.
struct shortcut *shortcut_learn(struct arena *arena, const struct registers *frame, const struct registers *caller,
                                const struct saved_places *places);
// Fails if this frame is not of the same size.
MUST_CHECK bool shortcut_take(struct target *target, const struct shortcut *shortcut, const struct registers *frame,
                              struct registers *caller);
