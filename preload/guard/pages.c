#include "preload/guard/pages.h"

#include "preload/crash/sys.h"

#include <sys/mman.h>

enum { ADVICE_GUARD_INSTALL = 102, RESERVED = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE };
// Without markers a live block takes two of the 65,530 mappings that a process may have.
enum { LIVE_BYTES_MAX = 125 << 20, LIVE_MAPPED_MAX = 8000 };

static bool has_markers;
static uint64_t next_page = 1; // past the guard before the first block

// qemu-user accepts any advice, so the marker must show its effect.
static bool markers_work(uint64_t page, uint64_t size)
{
    bool works = SYS(mprotect, page, size, PROT_READ | PROT_WRITE) == 0 &&
                 SYS(madvise, page, size, ADVICE_GUARD_INSTALL) == 0 && !sys_readable(page);
    if (!works)
        SYS(mprotect, page, size, PROT_NONE);
    return works;
}

bool pages_reserve(struct wire_guard *guard)
{
    uint64_t page_size = sys_page_size();
    long start = SYS(mmap, 0, WIRE_GUARD_PAGES * page_size, PROT_NONE, RESERVED, -1, 0);
    if (start < 0)
        return false;
    has_markers = markers_work((uint64_t)start, page_size);
    guard->head.start = (uint64_t)start;
    guard->head.page_size = page_size;
    guard->head.page_count = WIRE_GUARD_PAGES;
    return true;
}

uint64_t pages_take(const struct wire_guard *guard, uint64_t count)
{
    uint64_t first = __atomic_load_n(&next_page, __ATOMIC_RELAXED), page_size = guard->head.page_size;
    do {
        if (first + count + 1 > WIRE_GUARD_PAGES)
            return 0;
    } while (
        !__atomic_compare_exchange_n(&next_page, &first, first + count + 1, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    uint64_t start = guard->head.start + first * page_size, size = count * page_size;
    if (SYS(mprotect, start, size + (has_markers ? page_size : 0), PROT_READ | PROT_WRITE) != 0)
        return 0;
    // Locked memory takes no marker.
    if (has_markers && SYS(madvise, start + size, page_size, ADVICE_GUARD_INSTALL) != 0) {
        has_markers = false;
        SYS(mprotect, start + size, page_size, PROT_NONE);
    }
    return start;
}

// A new mapping drops the contents, and merges with the guards on both sides.
void pages_retire(const struct wire_guard *guard, uint64_t start, uint64_t count)
{
    enum { MARKED_PAGES_MAX = 512 }; // more would fill page tables of their own
    uint64_t size = count * guard->head.page_size;
    if (!has_markers || count > MARKED_PAGES_MAX || SYS(madvise, start, size, ADVICE_GUARD_INSTALL) != 0)
        SYS(mmap, start, size, PROT_NONE, RESERVED | MAP_FIXED, -1, 0);
}

uint64_t pages_used(const struct wire_guard *guard)
{
    uint64_t next = __atomic_load_n(&next_page, __ATOMIC_RELAXED);
    return next < guard->head.page_count ? next : guard->head.page_count;
}

void pages_trim(struct wire_guard *guard)
{
    uint64_t kept = __atomic_exchange_n(&next_page, WIRE_GUARD_PAGES, __ATOMIC_RELAXED);
    if (kept >= guard->head.page_count)
        return;
    guard->head.page_count = kept;
    SYS(munmap, guard->head.start + kept * guard->head.page_size, (WIRE_GUARD_PAGES - kept) * guard->head.page_size);
    uint64_t spare = ((uint64_t)&guard->blocks[kept] | (guard->head.page_size - 1)) + 1;
    if (spare < (uint64_t)(guard + 1))
        SYS(munmap, spare, (uint64_t)(guard + 1) - spare);
}

uint64_t pages_live_limit(const struct wire_guard *guard)
{
    uint64_t by_memory = LIVE_BYTES_MAX / guard->head.page_size;
    return has_markers || by_memory < LIVE_MAPPED_MAX ? by_memory : LIVE_MAPPED_MAX;
}
