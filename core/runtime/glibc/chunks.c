#include "core/runtime/glibc/chunks.h"

enum {
    ALIGNMENT = 2 * WORD_SIZE,
    CHUNK_MIN = 4 * WORD_SIZE,
    FLAGS = 7,
    FOLLOWS_USED = 1,
    IS_MAPPED = 2,
    IS_IN_THREADS_HEAP = 4
};
enum { THREAD_HEAP_ALIGNMENT = 64 << 20, MAPPED_SLACK_PAGES = 17 };

// 0 if the block's header does not fit the size that it was asked for with.
static uint64_t chunk_size(struct target *target, uint64_t block, uint64_t size)
{
    uint64_t word = target_word(target, block - WORD_SIZE), stated = word & ~(uint64_t)FLAGS;
    uint64_t needed = (size + WORD_SIZE + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    needed = needed > CHUNK_MIN ? needed : CHUNK_MIN;
    // A rest that is too small for a chunk of its own is not split off.
    bool fits = stated % ALIGNMENT == 0 && stated >= needed && stated < needed + CHUNK_MIN && !(word & IS_MAPPED);
    return fits ? stated : 0;
}

uint64_t chunk_suspect_header(struct target *target, uint64_t block, uint64_t size)
{
    return block - WORD_SIZE + chunk_size(target, block, size);
}

// Whether it can be read, and has a size or a flag that sends free to memory that is not mapped.
static bool chunk_header_leads_nowhere(struct target *target, uint64_t block)
{
    uint64_t word;
    if (!target_read(target, block - WORD_SIZE, &word, sizeof word))
        return false;
    uint64_t end = block - ALIGNMENT + (word & ~(uint64_t)FLAGS), heap = block - block % THREAD_HEAP_ALIGNMENT;
    return !target_mapping(target, end - 1) || (word & IS_IN_THREADS_HEAP && !target_mapping(target, heap));
}

bool chunk_is_overrun(struct target *target, uint64_t block, uint64_t size)
{
    uint64_t next = block + chunk_size(target, block, size), header = target_word(target, next - WORD_SIZE);
    if (next == block)
        return target_mapping(target, block) &&
               !(header & IS_MAPPED && header / PAGE_BYTES - size / PAGE_BYTES <= MAPPED_SLACK_PAGES);
    return !(header & FOLLOWS_USED) || header & (IS_MAPPED | WORD_SIZE) || chunk_header_leads_nowhere(target, next);
}

static bool may_be_link(struct target *target, uint64_t word)
{
    return !word || (word % WORD_SIZE == 0 && target_mapping(target, word));
}

bool chunk_link_is_bent(struct target *target, uint64_t block, uint64_t size)
{
    uint64_t link = target_word(target, block), revealed = link ^ (block / PAGE_BYTES);
    bool is_near =
        (link ^ block) < THREAD_HEAP_ALIGNMENT || (revealed ^ block) < THREAD_HEAP_ALIGNMENT || revealed < PAGE_BYTES;
    return is_near && chunk_size(target, block, size) && !may_be_link(target, link) && !may_be_link(target, revealed);
}
