// Runs work that reads untrusted debug info or memory, so that a fault or a stall in it costs only that work.
#pragma once

#include <stdbool.h>

// Guarded work that is running, or starts, this many milliseconds from now is abandoned. 0 means never.
void guard_set_deadline(long milliseconds);
// Returns false if the work was abandoned; whatever it was changing may then be half done.
bool guard_run(void (*work)(void *), void *argument);
