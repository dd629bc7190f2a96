// What the shim knows of the processor. Each folder beside this file defines the same names for one.
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

#if defined(__x86_64__)
#include "preload/arch/x86_64/processor.h"
#elif defined(__aarch64__)
#include "preload/arch/aarch64/processor.h"
#else
#error "Faultline supports x86-64 and aarch64"
#endif

// Runs `function` in a new process, on `stack_top`, and ends that process when it returns.
long sys_clone(unsigned long flags, void *stack_top, void (*function)(void *), void *argument, int *cleared_at_exit);
void sys_call_on_stack(void *argument, void (*function)(void *), void *stack_top);

// For a signal frame that is about to be copied `distance` bytes away: corrects the addresses that it has of itself.
void context_prepare_move(ucontext_t *context, uint64_t distance);
// Makes the thread trap again when it returns, where the kernel has left it past the instruction.
void context_rewind_trap(ucontext_t *context, const siginfo_t *cause);

// Whether the function only returns, and has room for `empty_function_redirect`.
bool function_is_empty(uint64_t address, uint64_t size);
// Writes a jump over its return, which must be writable. `module_start` lies in the first page of its file.
void empty_function_redirect(uint64_t address, uint64_t size, uint64_t target, uint64_t module_start);
