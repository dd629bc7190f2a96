#pragma once

#include "config/settings.h"

// LD_PRELOAD with the libraries that the settings call for, in front of what it already has.
// Complains and returns NULL if they cannot be preloaded.
const char *preload_list(const struct settings *settings);
