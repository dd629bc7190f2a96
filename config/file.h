// Config files.
#pragma once

#include "config/settings.h"

enum { CONFIG_FILE_MAX = 1 << 20 };

enum config_trust { CONFIG_CHOSEN, CONFIG_FOUND_UPWARD };

void config_file_read(struct settings *settings, const char *path, enum config_trust trust);
