#include "core/runtime/glibc/chunks.h"

enum { ALIGNMENT = 2 * WORD_SIZE, CHUNK_MIN = 4 * WORD_SIZE, FLAGS = 7, IS_MAPPED = 2, IS_IN_THREADS_HEAP = 4 };
enum { THREAD_HEAP_ALIGNMENT = 64 << 20 };

uint64_t chunk_suspect_header(struct target *target, uint64_t block, uint64_t size)
{
    uint64_t header = block - WORD_SIZE, word = target_word(target, header), stated = word & ~(uint64_t)FLAGS;
    uint64_t needed = (size + WORD_SIZE + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    needed = needed > CHUNK_MIN ? needed : CHUNK_MIN;
    // A rest that is too small for a chunk of its own is not split off.
    bool fits = stated % ALIGNMENT == 0 && stated >= needed && stated < needed + CHUNK_MIN && !(word & IS_MAPPED);
    return fits ? header + stated : header;
}

bool chunk_header_leads_nowhere(struct target *target, uint64_t block)
{
    uint64_t word;
    if (!target_read(target, block - WORD_SIZE, &word, sizeof word))
        return false;
    uint64_t end = block - ALIGNMENT + (word & ~(uint64_t)FLAGS), heap = block - block % THREAD_HEAP_ALIGNMENT;
    return !target_mapping(target, end - 1) || (word & IS_IN_THREADS_HEAP && !target_mapping(target, heap));
}
