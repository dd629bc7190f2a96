// What the hook families do at load.
#pragma once

#include <link.h>

void actions_install(void);
void sanitizers_listen(void);

// The libraries up to this one came with the program; those after it, from dlopen.
extern const struct link_map *last_initial_module;
