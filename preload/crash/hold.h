// Stops the other threads while a crash is reported, or main could return and turn the crash into exit 0.
#pragma once

#include <stdint.h>
#include <ucontext.h>

// A known thread. The list only grows; a free entry has tid 0.
struct listed_thread {
    struct listed_thread *next;
    int tid;
};

// For when /proc cannot name the threads.
void hold_list_add(struct listed_thread *thread);
// Returns the first wire_held_thread once all have stopped, or after a short wait.
uint64_t hold_other_threads(void);
// Waits in a signal handler for the process to die. Returns only if the reporting thread is long overdue.
void hold_this_thread(const ucontext_t *context);
