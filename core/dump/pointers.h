// Following pointers through memory with no types: any word that points at changed memory may be one. The nearest
// objects come first, so a large structure cannot crowd out a small one beside it.
#pragma once

#include "core/dump/selection.h"

// A zeroed one is empty.
struct pointer_walk {
    struct addresses queue;
    size_t next;
    struct table seen;
    struct ranges large_objects; // of which only the start has been taken
};

void walk_add_pointer(struct pointer_walk *walk, struct selection *selection, uint64_t pointer);
// Adds the words of that memory.
void walk_add_words(struct pointer_walk *walk, struct selection *selection, struct range range);
// Takes what they lead to, until the selection is full. It can go on later.
void walk_follow(struct pointer_walk *walk, struct selection *selection);
