// What the machine code says of a signal in a logged stack: where its handler's frames end, and what was refused.
#pragma once

#include "core/debuginfo/module.h"
#include "core/report/report.h"

// Whether a signal handler returns to it.
bool frame_is_trampoline(const struct module *module, const struct frame *frame);
// The trampoline comes just before such a frame. It is libc's, if the log names modules.
bool frame_may_be_interrupted(const struct report *report, const struct frames *frames, const struct frame *frame);
// Another machine's libc hides its trampoline, but the frame after it is at no call. `frame` is `original` with its
// offset settled.
bool frame_is_interrupted(struct report *report, const struct frames *frames, const struct frame *original,
                          const struct module *module, const struct frame *frame);
// Drops the frames resolved so far.
void handler_drop(struct report *report, struct frames *resolved);
// A log says only that an instruction was refused. The code tells a trap from the rest.
void trap_identify(struct report *report, const struct module *module, const struct frame *frame);
