#pragma once

#include "config/settings.h"

// LD_PRELOAD with the libraries that the settings call for, in front of what it already has.
// Complains and returns NULL if they cannot be preloaded.
const char *preload_list(const struct settings *settings);
// The same list with the library that delays threads. Complains on failure.
const char *preload_list_with_delays(const struct settings *settings, const char *list);
