// The live processes below this one, without those that it has inherited, such as the shell's `tee`.
#pragma once

#include "core/base/vector.h"

#include <stdint.h>

struct descendant {
    int pid, parent;
    uint64_t start_ticks;
    double age; // in seconds
    bool has_children;
    bool is_traced; // by a tracer of ours, which must say so itself
};

struct descendants VECTOR_OF(struct descendant);

// Call it before the first child is started. The arena must last.
void tree_adopt_orphans(struct arena *arena);
void tree_note_command(int pid);
// For a process that has ended, and is not reaped yet. Gives a monotonic time just before it was forked.
bool tree_has_child(int pid, int64_t *forked_ns);
// 0 if it is unknown.
int process_parent(int pid);
// Parents come before their children.
struct descendants tree_list(struct arena *arena);
// Also those that are yet to be reaped.
struct descendants tree_list_with_ended(struct arena *arena);
