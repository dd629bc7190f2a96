// A library's block is found through the loader's records. glibc describes their layout for debuggers.
#include "core/runtime/glibc/thread_storage.h"

#include "core/base/text.h"

#include <link.h>

enum { LIBRARIES_MAX = 10000, VECTOR_ENTRY_SIZE = 2 * WORD_SIZE, SLOT_SIZE = 2 * WORD_SIZE };

#define NOT_ALLOCATED UINT64_MAX

// From 2.34 libc exports them. Before, they are in libpthread's symbol table.
static uint64_t descriptor_address(struct space *space, const char *name)
{
    uint64_t exported = image_export(space_libc(space), name);
    const struct image *threads = exported ? NULL : space_image_named(space, "libpthread");
    uint64_t address = threads ? module_symbol_address(threads->module, name, false) : 0;
    return address ? threads->bias + address : exported;
}

// Each descriptor has a field's size in bits, its count and its offset. Returns the field's address, or 0.
static uint64_t field_address(struct space *space, uint64_t record, const char *descriptor)
{
    uint32_t words[3];
    bool is_described = target_read(space->target, descriptor_address(space, descriptor), words, sizeof words);
    return is_described && record ? record + words[2] : 0;
}

static uint64_t field_read(struct space *space, uint64_t record, const char *descriptor)
{
    return target_word(space->target, field_address(space, record, descriptor));
}

static uint64_t link_map_of(struct space *space, const struct image *image)
{
    struct target *target = space->target;
    uint64_t map = target_word(target, space_export(space, "ld-", "_r_debug") + offsetof(struct r_debug, r_map));
    for (int i = 0; map && i < LIBRARIES_MAX; i++) {
        if (target_word(target, map + offsetof(struct link_map, l_addr)) == image->bias)
            return map;
        map = target_word(target, map + offsetof(struct link_map, l_next));
    }
    return 0;
}

// When the library took this index. The loader keeps that in a list of arrays, each with its length and a link in
// front.
static uint64_t index_generation(struct space *space, uint64_t index)
{
    struct target *target = space->target;
    uint64_t list = field_read(space, space_export(space, "ld-", "_rtld_global"),
                               "_thread_db_rtld_global__dl_tls_dtv_slotinfo_list");
    for (int i = 0; list && i < LIBRARIES_MAX; i++) {
        uint64_t length = target_word(target, list);
        if (index < length)
            return target_word(target, list + 2 * WORD_SIZE + index * SLOT_SIZE);
        index -= length;
        list = target_word(target, list + WORD_SIZE);
    }
    return UINT64_MAX;
}

uint64_t glibc_thread_block(struct space *space, const struct image *image, uint64_t thread_pointer)
{
    struct target *target = space->target;
    if (!thread_pointer || !image->thread_block_size)
        return 0;
    if (text_equal(image->module->path, target->executable))
        return architecture.program_thread_block(thread_pointer, image->thread_block_size,
                                                 image->thread_block_alignment);
    uint64_t map = link_map_of(space, image);
    uint64_t fixed_offset = field_read(space, map, "_thread_db_link_map_l_tls_offset");
    if (fixed_offset && fixed_offset != NOT_ALLOCATED)
        return THREAD_BLOCKS_LIE_BELOW ? thread_pointer - fixed_offset : thread_pointer + fixed_offset;
    // An older entry of the thread's vector may be left from a library that has been unloaded.
    uint64_t index = field_read(space, map, "_thread_db_link_map_l_tls_modid"),
             vector = target_word(target, thread_pointer + THREAD_VECTOR_OFFSET);
    if (!index || target_word(target, vector) < index_generation(space, index))
        return 0;
    uint64_t block = target_word(target, vector + index * VECTOR_ENTRY_SIZE);
    return block == NOT_ALLOCATED ? 0 : block;
}
