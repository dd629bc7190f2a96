// What the kernel leaves at the top of a new process's stack.
#pragma once

#include "core/target/target.h"

// Sets the target's command line. `random_bytes` is the value of AT_RANDOM. Does nothing if that part of the stack is
// lost, or if the program has rewritten its arguments.
void initial_stack_read_arguments(struct target *target, uint64_t random_bytes);
