// The program's view of its signals, where that differs from the kernel's.
//
// The kernel holds one of three things for a signal: SIG_IGN, which stays real so that it survives exec;
// signal_on_default, which stands for the default action of a crash signal; or signal_entry, which stands for a
// handler of the program's. So the kernel stays the judge of which is in force, also in a vforked child.
//
// A fault whose signal is blocked kills without running any handler. The fault signals are therefore never really
// blocked: each thread keeps those that the program believes blocked in `hidden`.
#pragma once

#include "preload/crash/sys.h"

#include <ucontext.h>

#define FAULT_SIGNALS                                                                                                  \
    (SIGNAL_BIT(SIGSEGV) | SIGNAL_BIT(SIGBUS) | SIGNAL_BIT(SIGILL) | SIGNAL_BIT(SIGFPE) | SIGNAL_BIT(SIGTRAP) |        \
     SIGNAL_BIT(SIGSYS))
#define CRASH_SIGNALS (FAULT_SIGNALS | SIGNAL_BIT(SIGABRT))

enum { ALTERNATE_STACK_SIZE = 64 << 10 };

// The parts of the program's action that the kernel's copy lacks.
struct program_action {
    void (*handler)(int, siginfo_t *, void *);
    uint64_t mask;
    uint32_t flags;
};

struct signal_thread {
    uint64_t hidden;
    // Those that this thread has given up hiding: one that had to stay pending, or all once it switches contexts,
    // because a return to uc_link changes the mask inside libc, unseen.
    uint64_t unhideable;
    // A vforked child runs on its parent's thread-local storage.
    uint64_t hidden_before_vfork;
    int vfork_parent;
    bool is_dying; // signal_frame_move has arranged it, so no handler may run

    uint64_t stack_low, stack_high; // the thread's ordinary stack, if known
    char *alternate_stack;          // ours
    stack_t small_program_stack;    // the program's, if it is too small to give to the kernel

    uint64_t aborting_stack_pointer; // where abort() waits while a pending signal is handled

    // The last fault that a handler of the program's returned from.
    struct {
        uint64_t instruction, stack_pointer;
        void *address;
        int number, code;
    } handled;
};

extern struct program_action program_actions[NSIG];
// Set once a runtime is found that unblocks signals with raw system calls, which would leave `hidden` stale.
extern bool signal_masks_bypass_libc;
extern THREAD_LOCAL struct signal_thread signal_thread_state;

bool signal_in_vfork_child(void);

static inline struct signal_thread *signal_thread(void)
{
    if (signal_thread_state.vfork_parent)
        signal_in_vfork_child();
    return &signal_thread_state;
}

static inline uint64_t signal_hideable(const struct signal_thread *thread)
{
    return signal_masks_bypass_libc ? 0 : FAULT_SIGNALS & ~thread->unhideable;
}

void signal_on_default(int number, siginfo_t *info, void *context);
void signal_entry(int number, siginfo_t *info, void *context);
// Called by signal_entry. Moves the kernel's frame to the stack where the program expects its handler to run, and
// returns the distance.
int64_t signal_frame_move(int number, siginfo_t *info, ucontext_t *context, char *frame);
void signal_dispatch(int number, siginfo_t *info, ucontext_t *context);

// Really blocks the hidden signals, for a call that saves the kernel's mask or passes it on.
void signal_mask_reveal(void);
// Hides whichever fault signals are really blocked.
void signal_mask_conceal(void);
