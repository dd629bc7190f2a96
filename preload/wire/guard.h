// The guarded heap, as the reporter reads it and as `faultline why` steers it.
//
// Each guarded block has pages of its own, and a guard page after them. No address is used twice.
#pragma once

#include "preload/wire/records.h"

// Set by `why`: a placement's letter, then " SITE:SKIPPED" in hex for each suspect. Only suspects are then guarded,
// each but for so many of its first blocks.
#define RUN_GUARD_VARIABLE "FAULTLINE_RUN_GUARD"
// CPython otherwise carves its small objects out of blocks of its own.
#define GUARD_ALLOCATOR_VARIABLE "PYTHONMALLOC"
#define GUARD_ALLOCATOR_VALUE "malloc"
#define GUARD_LIBRARY "libfaultline-guard.so"

enum wire_placement {
    WIRE_PLACE_NOWHERE = 'n',  // only sites and owners are recorded
    WIRE_PLACE_AT_END = 'e',   // as near to the guard after it as its alignment allows
    WIRE_PLACE_FLUSH = 'f',    // against that guard, even if it is then misaligned
    WIRE_PLACE_AT_START = 's', // against the guard before it
};

enum { WIRE_GUARD_PAGES = 1 << 22, WIRE_SITES = 1 << 16, WIRE_OWNERS = 16, WIRE_SUSPECTS_MAX = 64 };
// So many guarded blocks can live at once on any kernel and with any size of page.
enum { WIRE_LIVE_BLOCKS_MIN = 2000 };

enum wire_guard_state { WIRE_GUARD_UNUSED, WIRE_GUARD_LIVE, WIRE_GUARD_CHECKED, WIRE_GUARD_FREED, WIRE_GUARD_RETIRED };

struct wire_guarded {
    struct wire_block block; // its serial is its number among its site's blocks
    uint64_t state;
};

// A block, by the index of its site and the low bits of its number there.
struct wire_owner {
    uint16_t site, number;
};

// By an address's small slot, the latest first.
struct wire_owners {
    struct wire_owner of_slot[WIRE_SMALL_BLOCK_SLOTS][WIRE_OWNERS];
};

// What a check has found, just before it aborts.
enum wire_guard_failure { WIRE_NO_FAILURE, WIRE_BAD_FREE, WIRE_PADDING_AT_FREE, WIRE_PADDING_AT_EXIT };

// A whole allocation stack.
struct wire_site {
    uint64_t stack;
    uint64_t count; // of its blocks so far
};

struct wire_guard_head {
    uint64_t start, page_size, page_count;
    uint64_t owners;             // a wire_owners, or 0
    uint64_t guarded, allocated; // counts of blocks
    uint64_t failure, failed_address, failed_thread_pointer;
};

struct wire_guard {
    struct wire_guard_head head;
    struct wire_site sites[WIRE_SITES];
    struct wire_guarded blocks[WIRE_GUARD_PAGES]; // by a block's first page
};

// It names a site in another run too, since address randomisation moves code by whole pages.
static inline uint32_t wire_site_name(const uint64_t *addresses, uint64_t count)
{
    uint32_t hash = 0x811c9dc5;
    for (uint64_t i = 0; i < count && !(addresses[i] & WIRE_SCRIPT_MARK); i++)
        hash = (hash ^ (uint32_t)(addresses[i] % 4096)) * 0x01000193;
    return hash | 1;
}

// Where the search for a stack's site starts. Site 0 stands for all that found no room.
static inline size_t wire_site_slot(uint64_t stack)
{
    return (stack * 0x9e3779b97f4a7c15 >> 32) % WIRE_SITES;
}

enum { WIRE_SITE_PROBES = 32 };
