// Signal actions as the kernel holds them, read and set behind libc's back.
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

// libc adds this flag to every action that it sets, unless the kernel has a restorer of its own.
enum { ACTION_HAS_RESTORER = 0x04000000 };

struct action {
    void *handler;
    uint64_t flags;
    void *restorer; // where the handler returns to
    uint64_t mask;
};

// Learns libc's restorer, which is the one that debuggers know how to unwind. Call it first.
void actions_start(void);
// With that restorer, if there is one.
struct action action_as_from_libc(struct action action);
// Whether a handler returns to `address`.
bool action_is_restorer(uint64_t address);
struct action action_read(int number);
// Returns the action that it replaced.
struct action action_swap(int number, struct action action);
