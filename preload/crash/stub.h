// Stubs: what the kernel holds in place of an action that cannot be given to it as it is.
//
// That is the default action of a watched signal, and a handler that needs a step first. The stub ends in a jump, so
// it leaves no frame. Each stub stands for one action for good. So the kernel alone knows which action is in force,
// and there is no copy for vfork, clone or a raw system call to outdate.
#pragma once

#include "preload/crash/action.h"

#include <ucontext.h>

// These change an action into its stub's and back. Where no stub is left, the action stays as it is.
void stub_wrap(int number, struct action *action);
bool stub_unwrap(struct action *action);

// Puts the true default in force, as the kernel does for a signal that must kill.
void action_reset(int number);
// Whether the shim's handler is in force.
bool stand_in_is_set(int number);
// At load. Returns whether every watched signal had the default action.
bool stand_ins_install(void);
// Where the action is the default, installs the shim's handler as it should now be; or, once disabled, removes it.
void stand_ins_refresh(void);

// From stub.S, which moves the stack pointer by `distance` and jumps to `handler`.
struct stub_exit {
    void *handler;
    int64_t distance;
};
struct stub_exit stub_enter(int number, int index, ucontext_t *context, char *frame);
