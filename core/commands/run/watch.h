// Watches the processes under `faultline run` for hangs.
//
// A look becomes a cause only if it is of the work that was ended: it was taken as a runner killed the process, or
// just before its alarm, or nothing has shown the process to go on since.
#pragma once

#include "core/commands/run/intake.h"

struct watch *watch_create(struct intake *intake);
// Looks at each process that has run another hang-after seconds. Call it several times a second.
void watch_poll(struct watch *watch, double run_seconds);
// Takes those about kills, timers and deaths, and ignores any other.
void watch_note(struct watch *watch, const struct wire_notice *notice);
// For a process that we are about to end on a runner's behalf.
void watch_precede_kill(struct watch *watch, int pid);
// For a process whose death has another cause.
void watch_acquit(struct watch *watch, int pid);
// Looks at all, then kills all.
void watch_end_all(struct watch *watch);
// Adds those that have turned out to be stuck to the causes.
void watch_conclude(struct watch *watch, bool has_command_failed);
bool watch_has_reported(const struct watch *watch, int pid);
