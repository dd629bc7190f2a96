// The blocks of the heap history.
#pragma once

#include "core/stack/examination.h"
#include "preload/wire/records.h"

struct found_block {
    struct wire_block block;
    uint64_t record;          // where it lies in the table
    uint64_t earlier_address; // of an older block from elsewhere that held the address too, or 0
};

// Memory is reused, so this is the latest of the blocks that have held the address.
struct found_block block_holding(struct target *target, uint64_t address);
// Visits the table's blocks, the large ones last, until the visitor returns false. False if it has, or if the table is
// unreadable.
bool blocks_visit(struct target *target, bool (*visit)(const struct wire_block *block, void *argument), void *argument);
// Records the block as the one that the failure is about, and adds its origins.
void block_report(struct examination *examination, const struct wire_block *block, uint64_t address,
                  enum block_relation relation);
// A wire_stack's name in any run, or 0.
uint64_t stack_site_name(struct target *target, uint64_t stack);
