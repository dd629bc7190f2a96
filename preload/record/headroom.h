// Whether what the shim takes for itself could be missed by a program that goes on living.
#pragma once

#include <stdbool.h>

// After unshare(CLONE_NEWPID). The namespace would end with our helper, and the program could never fork again.
bool next_child_may_be_init(void);
// So near a limit that a reporter's few processes could make another thread's or process's fork fail.
bool processes_are_scarce(void);
// Whether the address space or the data segment has a limit, which counts untouched mappings too.
bool memory_is_limited(void);
