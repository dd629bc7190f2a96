// Where the threads of a program may meet, by its symbol table alone.
#pragma once

#include "core/arch/architecture.h"
#include "core/base/vector.h"

// Their addresses are counted from the program's entry point.
struct shared_places VECTOR_OF(struct watchpoint);

// The starts of its small variables that can be written.
struct shared_places program_globals(struct arena *arena, const char *path);
// Its own instructions that access memory outside their frame. Of a large program, `draw` chooses a part.
struct shared_places program_accesses(struct arena *arena, const char *path, uint64_t draw);
