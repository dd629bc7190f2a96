#include "preload/record/capture.h"

#include "preload/crash/altstack.h"
#include "preload/record/step.h"

#include <string.h>

// A cached step is one word, so threads need no lock: the address bits that the slot does not imply, then the step.
enum { SLOT_BITS = 13, SLOTS = 1 << SLOT_BITS, STEP_BITS = 30, FRAME_BITS = 20, FP_BITS = 8, WORD = 8 };
enum { FRAME_BIAS = 64, FOREIGN_FRAME_MAX = 16 << 20, VERDICT_BITS = 12 };

struct cache {
    uint64_t steps[SLOTS];
    uint64_t verdicts[1 << VERDICT_BITS]; // of frame_is_real: a hash of its question, and the answer in the low bit
    uint64_t return_depths[RETURN_ADDRESS_IS_PUSHED ? 1 : SLOTS]; // tagged as the steps are
};

static uint64_t cache_address;

// The frame pointer's place is counted down from the return address's, which it is always near.
static uint64_t step_pack(struct step step)
{
    uint64_t frame = (uint64_t)(step.frame_offset / WORD + FRAME_BIAS);
    uint64_t fp = step.saved_fp_offset ? (uint64_t)((step.return_offset - step.saved_fp_offset) / WORD) : 0;
    if (frame >> FRAME_BITS || fp >> FP_BITS || step.frame_offset % WORD || step.return_offset >= 0)
        return STEP_END;
    return (frame << FP_BITS | fp) << 2 | step.base;
}

static uint64_t return_depth_pack(struct step step)
{
    return (uint64_t)-step.return_offset % (1U << STEP_BITS);
}

static inline uint64_t packed_find(uint64_t slots[SLOTS], uint64_t address, uint64_t (*pack)(struct step))
{
    uint64_t key = address / CODE_ALIGNMENT, tag = key >> SLOT_BITS, *slot = &slots[(key ^ tag) % SLOTS];
    uint64_t entry = __atomic_load_n(slot, __ATOMIC_RELAXED);
    if (__builtin_expect(entry >> STEP_BITS != tag, 0)) {
        entry = tag << STEP_BITS | pack(step_at(address - 1));
        __atomic_store_n(slot, entry, __ATOMIC_RELAXED);
    }
    return entry & ((1U << STEP_BITS) - 1);
}

static uint64_t step_cached(struct cache *cache, uint64_t address)
{
    return packed_find(cache->steps, address, step_pack);
}

// How far below its caller's stack pointer a frame has the return address.
static uint64_t return_depth(struct cache *cache, uint64_t address)
{
    return RETURN_ADDRESS_IS_PUSHED ? WORD : packed_find(cache->return_depths, address, return_depth_pack);
}

// The part of the stack known to be readable. On a stack that is not the thread's own, it grows a page at a time.
struct window {
    uint64_t low, high;
};

static __attribute__((noinline)) bool is_readable_near(uint64_t low, uint64_t address)
{
    return address - low <= FOREIGN_FRAME_MAX && address % WORD == 0 && sys_readable(address);
}

static inline __attribute__((always_inline)) bool window_read(struct window *window, uint64_t address, uint64_t *word)
{
    if (__builtin_expect(address - window->low >= window->high - window->low || address % WORD, 0)) {
        if (!is_readable_near(window->low, address))
            return false;
        window->low = address & -(uint64_t)PAGE_BYTES;
        window->high = window->low + PAGE_BYTES;
    }
    *word = *(const uint64_t *)address;
    return true;
}

// On a fiber, only a system call can tell whether a frame that reaches into the next page is real or lies past the top
// of the stack. The same call at the same depth gets the same answer, and a real frame's memory is always there.
static bool frame_is_real(struct cache *cache, uint64_t address, uint64_t lowest_read, uint64_t frame)
{
    uint64_t question = ((address * 0x9e3779b97f4a7c15 ^ frame) * 0xff51afd7ed558ccd) & ~1ULL;
    size_t index = question >> (64 - VERDICT_BITS);
    uint64_t *slot = &cache->verdicts[index], entry = __atomic_load_n(slot, __ATOMIC_RELAXED);
    if (entry && (entry & ~1ULL) != question) // or two frames of one loop would keep evicting each other
        entry = __atomic_load_n(slot = &cache->verdicts[index ^ 1], __ATOMIC_RELAXED);
    if ((entry & ~1ULL) != question) {
        const uint64_t *saved = (const uint64_t *)(frame - return_depth(cache, address));
        bool is_real = sys_readable(lowest_read) && sys_readable((uint64_t)saved) && sys_readable(frame - WORD) &&
                       step_cached(cache, return_address_strip(*saved)) != STEP_END;
        __atomic_store_n(slot, entry = question | is_real, __ATOMIC_RELAXED);
    }
    return entry & 1;
}

static uint64_t page_end(uint64_t address)
{
    return (address | (PAGE_BYTES - 1)) + 1;
}

size_t stack_capture_shaped(struct call_site site, uint64_t *addresses, size_t limit, struct stack_shape *shape)
{
    struct cache *cache = cache_address ? (void *)cache_address : sys_map_once(&cache_address, sizeof *cache);
    uint64_t address = site.return_address, sp = site.stack_pointer, fp = site.frame_pointer;
    bool on_own_stack = is_on_own_stack(sp);
    struct window window = {sp, on_own_stack ? own_stack.high : page_end(sp - WORD)};

    size_t count = 0;
    bool is_fixed = limit <= SHAPE_DEPTH_MAX;
    *shape = (struct stack_shape){0};
    while (count < limit && (address = return_address_strip(address)) >= PAGE_BYTES) {
        addresses[count++] = address;
        uint64_t step = cache && count < limit ? step_cached(cache, address) : STEP_END, base = step & 3;
        if (base == STEP_END) {
            shape->is_fixed = is_fixed;
            break;
        }
        uint64_t frame = (base == STEP_FROM_SP ? sp : fp) + ((step >> (FP_BITS + 2)) - FRAME_BIAS) * WORD;
        uint64_t fp_below_return = (step >> 2) % (1 << FP_BITS) * WORD;
        if (base == STEP_THROUGH_FP) {
            if (!window_read(&window, frame, &frame) || !window_read(&window, fp, &fp))
                break;
            fp_below_return = 0;
        }
        uint64_t return_slot = frame - return_depth(cache, address), lowest_read = return_slot - fp_below_return;
        if (frame <= sp)
            break;
        if (__builtin_expect(frame > window.high, 0)) {
            if (frame - sp > FOREIGN_FRAME_MAX || !frame_is_real(cache, address, lowest_read, frame))
                break;
            window = (struct window){lowest_read, page_end(frame - WORD)};
        }
        if ((fp_below_return && !window_read(&window, lowest_read, &fp)) ||
            !window_read(&window, return_slot, &address))
            break;
        sp = frame;
        uint64_t place = (return_slot - site.stack_pointer) / WORD;
        is_fixed &= base == STEP_FROM_SP && place <= UINT16_MAX;
        if (is_fixed)
            shape->places[count] = (uint16_t)place;
    }
    return count;
}

size_t stack_capture(struct call_site site, uint64_t *addresses, size_t limit)
{
    struct stack_shape shape;
    return stack_capture_shaped(site, addresses, limit, &shape);
}

void stack_capture_forget(void)
{
    if (cache_address)
        memset((void *)cache_address, 0, sizeof(struct cache));
}
