// What the hook families do at load.
#pragma once

#include <link.h>
#include <stdbool.h>

void actions_install(void);
void sanitizers_listen(void);
// A sanitizer behind the shim records who calls pthread_create, so the shim must leave no frame there.
extern bool sanitizer_wraps_threads;

// The libraries up to this one came with the program; those after it, from dlopen.
extern const struct link_map *last_initial_module;
