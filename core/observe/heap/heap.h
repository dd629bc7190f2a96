// What can be seen of blocks, and of objects that are not alive.
#pragma once

#include "core/stack/examination.h"

// Whether the guarded heap has stopped the program, and at which block.
void examine_guard(struct examination *examination);
// Where the block behind a fault or a bad free was allocated and freed.
void examine_heap_history(struct examination *examination);
// The same for the block that holds an address, if it has been freed. The heap library must be in the target.
bool heap_freed_block_report(struct examination *examination, uint64_t address, enum block_relation relation);
// If the word lies in a live block, says which, and adds where that was allocated.
void heap_word_block_find(struct examination *examination, struct watched_word *word);
// For `why`: whose blocks to guard.
void examine_suspects(struct examination *examination);
// Whether the culprit has given free what no allocator can have returned.
void examine_freed_pointer(struct examination *examination);
// Of the variables that the culprit's line uses: one that leads into a freed block, or a global that is not
// constructed.
void examine_lifetimes(struct examination *examination);
