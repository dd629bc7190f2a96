// What the kernel leaves at the top of a new process's stack.
#pragma once

#include "core/target/target.h"

// Sets the target's command line, given the values of AT_RANDOM and AT_EXECFN. Does nothing if that part of the stack
// is lost, or if the program has rewritten its arguments.
void initial_stack_read_arguments(struct target *target, uint64_t random_bytes, uint64_t file_name);
