// Who is about to kill a process.
#pragma once

#include "config/settings.h"

// Whether it is a test runner that has run out of patience, and not a test or a script that is done with its server or
// its workers. Nothing but knowing the runner tells those apart.
bool killer_is_runner(const struct settings *settings, int killer, int victim);
