// The headers that glibc's allocator keeps before its blocks.
#pragma once

#include "core/target/target.h"

// For a live block that was asked for with `size` bytes: the address of its header if that does not fit the size, and
// else of the next block's, which free reads too.
uint64_t chunk_suspect_header(struct target *target, uint64_t block, uint64_t size);
// For a live block: whether its header, or the next block's, cannot be as glibc has left it.
bool chunk_is_overrun(struct target *target, uint64_t block, uint64_t size);
// For a freed one: whether its link to the next free block has been changed a little, as by counting in it.
bool chunk_link_is_bent(struct target *target, uint64_t block, uint64_t size);
