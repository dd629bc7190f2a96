// The signal that a handler of the program's was given, before it gave up and ended the process.
#pragma once

#include "core/stack/examination.h"

// Makes the target's signal and the examination's stack those of that first signal, if there was one.
bool handled_signal_find(struct examination *examination);
// The same for the signal alone. Returns the index of the frame that it interrupted, or 0.
size_t handled_signal_take(struct examination *examination);
// Makes the target's signal that of the first thread's last page fault, if that access would still fail.
MUST_CHECK bool handled_trap_replay(struct examination *examination);
