// The notes of a core, as the kernel writes them and with a few of our own.
#pragma once

#include "core/dump/areas.h"
#include "core/report/cores.h"

// `signal` is the first thread's. Empty if that one's registers cannot be had.
struct buffer core_notes_make(struct target *target, const struct areas *areas, const struct saved_core *core,
                              const siginfo_t *signal);
