// What goes into a core, in the order in which a debugger will miss it.
#pragma once

#include "core/dump/selection.h"
#include "core/stack/stack.h"

// `stack` is the first thread's.
void memory_choose(struct selection *selection, const struct stack *stack);
