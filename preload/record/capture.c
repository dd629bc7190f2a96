#include "preload/record/capture.h"

#include "preload/crash/signals.h"
#include "preload/record/step.h"

#include <string.h>

// A cached step is one word, so threads need no lock: the address bits that the slot does not imply, then the step.
enum { SLOT_BITS = 13, SLOTS = 1 << SLOT_BITS, STEP_BITS = 30, FRAME_BITS = 20, RBP_BITS = 8, WORD = 8 };
enum { FRAME_BIAS = 64, FOREIGN_FRAME_MAX = 16 << 20 };

static uint64_t cache_address;

static uint64_t step_pack(struct step step)
{
    uint64_t frame = (uint64_t)(step.frame_offset / WORD + FRAME_BIAS), rbp = (uint64_t)(-step.saved_rbp_offset / WORD);
    if (frame >> FRAME_BITS || rbp >> RBP_BITS || step.frame_offset % WORD)
        return STEP_END;
    return (frame << RBP_BITS | rbp) << 2 | step.base;
}

static uint64_t step_cached(uint64_t *cache, uint64_t address)
{
    uint64_t tag = address >> SLOT_BITS, *slot = &cache[(address ^ tag) % SLOTS];
    uint64_t entry = __atomic_load_n(slot, __ATOMIC_RELAXED);
    if (__builtin_expect(entry >> STEP_BITS != tag, 0)) {
        entry = tag << STEP_BITS | step_pack(step_at(address - 1));
        __atomic_store_n(slot, entry, __ATOMIC_RELAXED);
    }
    return entry & ((1U << STEP_BITS) - 1);
}

// The part of the stack known to be readable. On a stack that is not the thread's own, it grows a page at a time.
struct window {
    uint64_t low, high;
};

static bool window_read(struct window *window, uint64_t address, uint64_t *word)
{
    if (__builtin_expect(address - window->low >= window->high - window->low || address % WORD, 0)) {
        if (address - window->low > FOREIGN_FRAME_MAX || address % WORD || !sys_readable(address))
            return false;
        window->low = address & -(uint64_t)PAGE_BYTES;
        window->high = window->low + PAGE_BYTES;
    }
    *word = *(const uint64_t *)address;
    return true;
}

size_t stack_capture(struct call_site site, uint64_t *addresses, size_t limit)
{
    uint64_t *cache = cache_address ? (uint64_t *)cache_address : sys_map_once(&cache_address, SLOTS * sizeof *cache);
    const struct signal_thread *thread = &signal_thread_state;
    uint64_t address = site.return_address, rsp = site.stack_pointer, rbp = site.frame_pointer;
    bool on_own_stack = rsp >= thread->stack_low && rsp < thread->stack_high;
    struct window window = {rsp, on_own_stack ? thread->stack_high : rsp};

    size_t count = 0;
    while (count < limit && address >= PAGE_BYTES) {
        addresses[count++] = address;
        uint64_t step = cache ? step_cached(cache, address) : STEP_END, base = step & 3;
        if (base == STEP_END)
            break;
        uint64_t frame = (base == STEP_FROM_RSP ? rsp : rbp) + ((step >> (RBP_BITS + 2)) - FRAME_BIAS) * WORD;
        uint64_t rbp_offset = (step >> 2) % (1 << RBP_BITS) * WORD;
        if (base == STEP_THROUGH_RBP) {
            if (!window_read(&window, frame, &frame) || !window_read(&window, rbp, &rbp))
                break;
        } else if (rbp_offset && !window_read(&window, frame - rbp_offset, &rbp)) {
            break;
        }
        if (frame <= rsp || !window_read(&window, frame - WORD, &address))
            break;
        rsp = frame;
    }
    return count;
}

void stack_capture_forget(void)
{
    if (cache_address)
        memset((void *)cache_address, 0, SLOTS * sizeof(uint64_t));
}
