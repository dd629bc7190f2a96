// What the kernel leaves at the top of a new process's stack.
#pragma once

#include "core/target/target.h"

// Sets the target's command line and first environment, given the values of AT_RANDOM and AT_EXECFN. Does nothing if
// that part of the stack is lost. The command line stays as it is if the program has rewritten its arguments.
void initial_stack_read(struct target *target, uint64_t random_bytes, uint64_t file_name);
