// What the shim keeps for each thread: an alternate stack, so that a stack overflow can be reported, and who made it.
#pragma once

#include "preload/crash/hold.h"
#include "preload/wire/records.h"

#include <stdbool.h>

// Slots are pooled and never unmapped, so their number is the most threads that ever ran at once.
struct thread_slot {
    struct listed_thread listed;
    struct thread_slot *next_free;
    void *(*start)(void *);
    void *argument;
    uint64_t hidden_signals, stack_size;
    bool must_conceal; // it may start with fault signals really blocked
    struct wire_short_stack creation;
};

void thread_setup_main(const void *stack_top);
// NULL when memory is short; the thread must then start without the shim's help.
struct thread_slot *thread_slot_take(void);
void thread_slot_return(struct thread_slot *slot);
// A start routine that takes a slot, and runs the program's.
void *thread_start(void *slot);
// Gives the kernel our alternate stack, or none if this thread has none.
void thread_alternate_stack_install(void);
