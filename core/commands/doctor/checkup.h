// Whether reports will work on this machine, and for a program.
#pragma once

#include "config/settings.h"
#include "core/base/buffer.h"
#include "core/base/error.h"

struct checkup {
    struct arena *arena;
    const struct settings *settings;
    struct buffer findings; // a line each
    bool needs_mending;
};

enum finding_level { FINE, LIMITED, BROKEN };

PRINTF_LIKE(3) void checkup_find(struct checkup *checkup, enum finding_level level, const char *format, ...);
void checkup_machine(struct checkup *checkup);
// The real path of the program or script that a name means, or NULL.
const char *checkup_locate(struct arena *arena, const char *name, struct error *error);
void checkup_program(struct checkup *checkup, const char *path);
