// Dispositions set behind libc's back, from inside a signal handler.
#pragma once

#include <signal.h>

// The handler runs on the alternate stack with every signal blocked.
void disposition_force_handler(int number, void (*handler)(int, siginfo_t *, void *));
void disposition_force_default(int number);
// Keeps the flags and the mask.
void disposition_replace_handler(int number, void (*handler)(int, siginfo_t *, void *));
