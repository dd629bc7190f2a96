// Dispositions set behind libc's back, from inside a signal handler.
#pragma once

#include <signal.h>

// The handler runs on the alternate stack with every signal blocked.
void disposition_force_handler(int number, void (*handler)(int, siginfo_t *, void *));
void disposition_force_default(int number);
// The one that the kernel holds.
void *disposition_handler(int number);
// As exec leaves an ignored signal: without the flag that libc adds.
void disposition_force_ignored(int number);
// Like disposition_force_handler, but keeps the other flags.
void disposition_replace_handler(int number, void (*handler)(int, siginfo_t *, void *));
