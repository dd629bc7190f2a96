#include "preload/crash/sys.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <stddef.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <time.h>

void *sys_map(uint64_t size)
{
    long address = SYS(mmap, 0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return address < 0 ? NULL : (void *)address;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the compare-and-swap writes it
void *sys_map_once(uint64_t *slot, uint64_t size)
{
    uint64_t present = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (present)
        return (void *)present;
    void *fresh = sys_map(size);
    if (!fresh ||
        __atomic_compare_exchange_n(slot, &present, (uint64_t)fresh, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return fresh;
    SYS(munmap, fresh, size);
    return (void *)present;
}

int64_t sys_now_ms(void)
{
    struct timespec now = {0};
    SYS(clock_gettime, CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void sys_futex_wait(const int *word, int value, int64_t deadline_ms)
{
    struct timespec until = {deadline_ms / 1000, deadline_ms % 1000 * 1000000};
    SYS(futex, word, FUTEX_WAIT_BITSET, value, &until, 0, FUTEX_BITSET_MATCH_ANY);
}

void sys_futex_wake(int *word)
{
    SYS(futex, word, FUTEX_WAKE, INT_MAX);
}

// rt_sigprocmask fetches its set before it looks at `how`, and no sandbox forbids it.
bool sys_readable(uint64_t address)
{
    return address >= PAGE_BYTES && SYS(rt_sigprocmask, -1, address, 0, sizeof(uint64_t)) == -EINVAL;
}

uint64_t sys_page_size(void)
{
    return getauxval(AT_PAGESZ);
}
