// What the hook families offer each other.
#pragma once

#include "preload/record/capture.h"
#include "preload/wire/protocol.h"

#include <signal.h>
#include <stdbool.h>

// The program has a use for a watched signal, so no mask is opened from now on. Returns whether one ever was.
bool masks_stay_closed(void);
// Not even the mask may be asked for from now on.
void masks_abandon(void);
// Changes this thread's OPEN_MASK to FULL_MASK, and returns whether it had it.
bool mask_close(void);
// The reverse, if that is still allowed.
void mask_open(void);

// The program is about to set a handler. Returns whether that can still be started on a stack of ours.
bool altstacks_withdraw(int number, const struct sigaction *action, struct call_site site);
// For a thread that is about to unblock signals: several at once would land on our stack before a stub could move one.
void altstack_catch_up(void);
// Whether this thread runs on the program's alternate stack, with no room left for one more signal.
bool altstack_is_cramped(void);

bool is_on_program_altstack(uint64_t address);

// The program has set a handler of its own.
void handler_note(int number);
// Reports the fault that a handler gives up on, if the caller is such a handler.
void handler_exit_precede(struct call_site site, int status);
// The same for one that is about to send the process a signal.
void handler_kill_precede(struct call_site site, int signal);
// Lets another thread that does so exit first.
void handler_exit_await(void);

// `victim` is as kill takes it.
void kill_precede(int victim, int signal);

void sanitizers_listen(void);
