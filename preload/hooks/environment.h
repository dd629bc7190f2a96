// The environment that a program is about to be started with, and the shim's place in it.
#pragma once

#include <stddef.h>

// The last that starts with `prefix`, as the loader takes it. NULL if there is none.
char *const *environment_entry(char *const *environment, const char *prefix);
// The notice_flag that says why the program will have no shim, or 0.
unsigned environment_flags(char *const *environment);

// For one that names the shim: how many words `environment_without_shim` needs as its room.
size_t environment_copy_words(char *const *environment);
char **environment_without_shim(char *const *environment, char **room);
