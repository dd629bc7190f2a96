// Counters that every allocation changes. An atomic addition waits for all earlier stores, so one thread goes without.
#pragma once

#include <stdint.h>

// glibc's, from 2.32.
extern __attribute__((weak, visibility("default"))) char __libc_single_threaded;

// Returns the count before.
static inline uint64_t counter_add(uint64_t *counter, int64_t amount)
{
    if (!&__libc_single_threaded || !__libc_single_threaded)
        return __atomic_fetch_add(counter, (uint64_t)amount, __ATOMIC_SEQ_CST);
    uint64_t before = *counter;
    *counter = before + (uint64_t)amount;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return before;
}
