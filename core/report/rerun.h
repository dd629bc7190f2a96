#pragma once

#include "core/report/report.h"

// The command that runs what failed again, from the folder that it started in. Empty if none can.
struct strings rerun_command(struct arena *arena, const struct report *report);
// The line that suggests `why`, for a command that it may or may not show.
const char *why_command(struct arena *arena, const struct strings *command, bool may_show);
// One word of a POSIX shell; with control characters, of bash.
const char *shell_quote(struct arena *arena, const char *word);
