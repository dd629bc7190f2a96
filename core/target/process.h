// A live process, stopped with ptrace while it is looked at.
#pragma once

#include "core/base/buffer.h"
#include "core/base/error.h"
#include "core/target/target.h"

// It runs on when the arena is destroyed, or at process_release. NULL on failure.
struct target *process_attach(struct arena *arena, int pid, struct error *error);
void process_release(struct target *target);
// What /proc/sys/kernel/yama/ptrace_scope holds; 0 without Yama.
int ptrace_scope(void);
// A small file of /proc, or "".
PRINTF_LIKE(2) struct buffer proc_read(struct arena *arena, const char *format, ...);
