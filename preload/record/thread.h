// What the shim keeps for each thread: an alternate stack, so that a stack overflow can be reported, and who made it.
#pragma once

#include "preload/crash/sys.h"
#include "preload/wire/records.h"

// Slots are pooled and never unmapped, so their number follows the most threads that ever ran at once.
// Each lies just above its alternate stack, out of reach of an overflow.
struct thread_slot {
    _Alignas(64) struct thread_slot *next_free;
    void *(*start)(void *);
    void *argument;
    size_t stack_size;
    struct wire_short_stack creation;
};

// The most that this machine's kernel may put on a stack for one signal.
uint64_t signal_frame_size(void);
void thread_setup_main(const void *stack_top);
// NULL when memory is short; the thread must then start without the shim's help.
struct thread_slot *thread_slot_take(void);
void thread_slot_return(struct thread_slot *slot);
// The first thing that a new thread does. The slot is returned when it ends.
void thread_setup(struct thread_slot *slot);
