// Where the kernel will put its own core of the crash.
#pragma once

#include "core/stack/examination.h"

void examine_kernel_core(struct examination *examination);

// What a core_pattern may name.
struct core_subject {
    int pid, tid, signal;
    bool has_global_ids, appends_pid;
    const char *thread_name, *executable, *host;
};

// The file's path as the pattern gives it, with a * for what is not known before the kernel writes it.
const char *core_pattern_expand(struct arena *arena, const char *pattern, const struct core_subject *subject);
