// libfaultline-delays.so: makes threads sleep where they might have been preempted anyway.
#pragma once

#include <stdint.h>

// Returns the new thread's number. Nothing is delayed until this has been called.
uint64_t delay_thread_announce(void);
// In that thread.
void delay_thread_begin(uint64_t number);
// It keeps errno, takes no lock, and is no point of cancellation.
void delay_perhaps(void);
