// Runs a command, and after a crash runs it again under a watchpoint, to find the store behind that.
#pragma once

#include "core/commands/run/run.h"

// `ending` is the first run's.
enum run_result why_run(char **command, const struct settings *settings, struct ending *ending);
