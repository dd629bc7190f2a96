// What /proc says of a live process. None of this disturbs it.
#pragma once

#include "core/base/buffer.h"
#include "core/target/target.h"

// The id that a thread knows itself by, which in a container is not the one that we see.
int process_inner_id(int tid);
// NULL if it cannot be read.
const char *process_executable(struct arena *arena, int tid);
const char *process_thread_name(struct arena *arena, int tid);
// A descriptor for pread, or -1.
int process_memory_open(int tid);
// A back end's `open` and `open_proc`, for any target whose first thread lives.
int process_open(struct target *target, const struct mapping *mapping);
int process_open_proc(struct target *target, const char *name);
// Of any other user's process, the owner of its files in /proc tells that.
bool root_process_is_undumpable(int tid);
// What /proc/sys/kernel/yama/ptrace_scope holds; 0 without Yama.
int ptrace_scope(void);
// A small file of /proc, or "".
PRINTF_LIKE(2) struct buffer proc_read(struct arena *arena, const char *format, ...);
// The number that follows `label` in a file of /proc, or 0.
int64_t proc_number(const char *path, const char *label);
// A line of its status file, or "".
const char *proc_status_field(struct arena *arena, int tid, const char *name);
// `set` is such as "SigCgt".
bool process_has_signal_in(int tid, const char *set, int signal);

struct thread_ids VECTOR_OF(int);

struct thread_ids process_thread_ids(struct arena *arena, int pid);
// Fills in the mappings, arguments and the like of a target that has its threads. `memory` is its descriptor.
void process_describe_to(struct target *target, int memory);
