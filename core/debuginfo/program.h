// Whether the shim can get into a program at all.
#pragma once

#include "core/base/arena.h"

#include <stdbool.h>

// The file that execvp would run, or NULL.
const char *program_find(struct arena *arena, const char *name);
// Whether it is an ELF program or library, with all that it loads.
bool program_is_loadable(struct arena *arena, const char *path);
// Why LD_PRELOAD does not work on it, such as "it is statically linked", or NULL if it does.
const char *program_obstacle(struct arena *arena, const char *path);
// What a script's first line names, or NULL.
const char *program_interpreter(struct arena *arena, const char *path);
