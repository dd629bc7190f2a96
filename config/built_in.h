// What config/defaults holds, as it was compiled.
#pragma once

#include "config/settings.h"

struct built_in_entry {
    const char *key, *value;
};

// The rules and the secrets' words as they were written. The last has no key.
extern const struct built_in_entry built_in_entries[];

// For settings that have no rules, hints or such words yet.
void built_in_add(struct settings *settings);
