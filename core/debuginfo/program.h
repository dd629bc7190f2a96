// Whether the shim can get into a program at all.
#pragma once

#include "core/base/vector.h"

#include <stdbool.h>

// The file that execvp would run, or NULL.
const char *program_find(struct arena *arena, const char *name);
// Whether it is an ELF program or library, with all that it loads.
bool program_is_loadable(struct arena *arena, const char *path);

bool program_is_32_bit(struct arena *arena, const char *path);
bool program_is_go(struct arena *arena, const char *path);
// Whether it needs ptrace for itself, as a debugger and LeakSanitizer do, or is valgrind, which a tracer cannot see
// into.
bool program_uses_ptrace(struct arena *arena, const char *path);

struct obstacle {
    const char *why; // such as "it is statically linked"; NULL if there is none
    const char *remedy;
};

// What keeps the shim from reporting its crashes.
struct obstacle program_obstacle(struct arena *arena, const char *path);
// The 31 of glibc 2.31, for the one beside the program's loader. 0 if that cannot be told.
int program_glibc_version(struct arena *arena, const char *path);
// What a script's first line names, or NULL.
const char *program_interpreter(struct arena *arena, const char *path);
// Its loader, if that is the one that Faultline runs with, and would run no auditor of the program's. Else NULL.
const char *program_trusted_loader(struct arena *arena, const char *path);
