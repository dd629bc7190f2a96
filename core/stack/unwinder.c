#include "core/stack/unwinder.h"

#include "core/stack/frame_index.h"

#include <libunwind.h>
#include <string.h>

// Exported for exactly this use, but in no installed header.
#define search_unwind_table UNW_OBJ(dwarf_search_unwind_table)
extern int search_unwind_table(unw_addr_space_t, unw_word_t, unw_dyn_info_t *, unw_proc_info_t *, int, void *);

// The encodings that linkers use in .eh_frame_hdr: unsigned 4 bytes, and signed 4 bytes from the section's start.
enum { COUNT_ENCODING = 0x03, TABLE_ENCODING = 0x3b };

// libunwind reads its search table from the target, so one of our own making is shown where no process has memory.
#define INDEX_ADDRESS (1ULL << 63)

struct unwinder {
    struct space *space;
    unw_addr_space_t address_space;
    const struct image *image;
    struct registers registers;
    struct table indexes_by_image;
    const struct frame_index *index; // only during a search
};

static int index_search(struct unwinder *unwinder, unw_word_t address, unw_proc_info_t *info, int needs_rules)
{
    const struct image *image = unwinder->image;
    void **slot = table_slot(unwinder->space->target->arena, &unwinder->indexes_by_image, (uintptr_t)image);
    if (!*slot)
        *slot = frame_index_build(image->module);
    const struct frame_index *index = *slot;
    unwinder->index = index;
    unw_dyn_info_t table = {
        .start_ip = address,
        .end_ip = address + 1,
        .format = UNW_INFO_FORMAT_REMOTE_TABLE,
        .u.rti = {.segbase = image->bias + index->base, .table_data = INDEX_ADDRESS, .table_len = index->entries.count},
    };
    int result = search_unwind_table(unwinder->address_space, address, &table, info, needs_rules, unwinder);
    unwinder->index = NULL;
    return result;
}

static int find_proc_info(unw_addr_space_t address_space, unw_word_t address, unw_proc_info_t *info, int needs_rules,
                          void *argument)
{
    struct unwinder *unwinder = argument;
    const struct image *image = unwinder->image = space_image_at(unwinder->space, address);
    struct {
        uint8_t version, frames_encoding, count_encoding, table_encoding;
        uint32_t frames, count;
    } header;
    if (image && !image->unwind_table)
        return index_search(unwinder, address, info, needs_rules);
    if (!image || !space_read_constant(unwinder->space, image, image->unwind_table, &header, sizeof header) ||
        header.count_encoding != COUNT_ENCODING || header.table_encoding != TABLE_ENCODING)
        return -UNW_ENOINFO;
    unw_dyn_info_t table = {
        .start_ip = address,
        .end_ip = address + 1,
        .format = UNW_INFO_FORMAT_REMOTE_TABLE,
        .u.rti = {.segbase = image->unwind_table,
                  .table_data = image->unwind_table + sizeof header,
                  .table_len = header.count},
    };
    return search_unwind_table(address_space, address, &table, info, needs_rules, argument);
}

static void put_unwind_info(unw_addr_space_t address_space, unw_proc_info_t *info, void *argument)
{
    (void)address_space, (void)info, (void)argument; // libunwind frees what its own table search allocated
}

// NOLINTNEXTLINE(readability-non-const-parameter): libunwind's signature
static int get_dyn_info_list_addr(unw_addr_space_t address_space, unw_word_t *address, void *argument)
{
    (void)address_space, (void)address, (void)argument;
    return -UNW_ENOINFO;
}

static int access_mem(unw_addr_space_t address_space, unw_word_t address, unw_word_t *value, int writes, void *argument)
{
    (void)address_space;
    struct unwinder *unwinder = argument;
    uint64_t entry = (address - INDEX_ADDRESS) / sizeof *value;
    if (!writes && unwinder->index && entry < unwinder->index->entries.count) {
        memcpy(value, &unwinder->index->entries.items[entry], sizeof *value);
        return 0;
    }
    return !writes && space_read_constant(unwinder->space, unwinder->image, address, value, sizeof *value)
               ? 0
               : -UNW_EINVAL;
}

static int access_reg(unw_addr_space_t address_space, unw_regnum_t number, unw_word_t *value, int writes,
                      void *argument)
{
    (void)address_space;
    struct unwinder *unwinder = argument;
    if (writes || !register_is_known(&unwinder->registers, number))
        return -UNW_EBADREG;
    *value = unwinder->registers.values[number];
    return 0;
}

static void address_space_release(void *address_space)
{
    unw_destroy_addr_space(address_space);
}

struct unwinder *unwinder_create(struct space *space)
{
    unw_accessors_t accessors = {
        .find_proc_info = find_proc_info,
        .put_unwind_info = put_unwind_info,
        .get_dyn_info_list_addr = get_dyn_info_list_addr,
        .access_mem = access_mem,
        .access_reg = access_reg,
    };
    struct unwinder *unwinder = ARENA_NEW(space->target->arena, struct unwinder);
    unwinder->space = space;
    unwinder->address_space = unw_create_addr_space(&accessors, 0);
    unw_set_caching_policy(unwinder->address_space, UNW_CACHE_NONE);
    arena_defer(space->target->arena, address_space_release, unwinder->address_space);
    return unwinder;
}

bool unwinder_function_range(struct unwinder *unwinder, uint64_t address, uint64_t *start, uint64_t *end)
{
    unw_proc_info_t info;
    if (unw_get_proc_info_by_ip(unwinder->address_space, address, &info, unwinder) != 0)
        return false;
    *start = info.start_ip;
    *end = info.end_ip;
    return true;
}

uint64_t unwinder_exception_table(struct unwinder *unwinder, uint64_t address)
{
    unw_proc_info_t info;
    return unw_get_proc_info_by_ip(unwinder->address_space, address, &info, unwinder) == 0 ? info.lsda : 0;
}

// Returns false if a register is kept elsewhere than in its own place or in memory.
static bool saved_places_find(unw_cursor_t *cursor, struct saved_places *places)
{
    for (int number = 0; number < REGISTER_COUNT; number++) {
        unw_save_loc_t saved = {0};
        if (!(REGISTERS_CALLEE_SAVED >> number & 1) || unw_get_save_loc(cursor, number, &saved) != 0)
            continue;
        if (saved.type == UNW_SLT_MEMORY)
            places->addresses[number] = saved.u.addr;
        else if (saved.type != UNW_SLT_REG || saved.u.regnum != number)
            return false;
    }
    return true;
}

enum step_result unwinder_step(struct unwinder *unwinder, const struct registers *frame, uint64_t address,
                               struct registers *caller, struct shortcut **shortcut)
{
    unw_cursor_t cursor;
    unwinder->registers = *frame;
    unwinder->registers.values[REGISTER_PC] = address;
    int result = unw_init_remote(&cursor, unwinder->address_space, unwinder) == 0 ? unw_step(&cursor) : -1;
    if (result <= 0)
        return result == 0 ? STEP_OUTERMOST : STEP_DAMAGED;
    *caller = (struct registers){0};
    for (int number = 0; number < REGISTER_COUNT; number++) {
        unw_word_t value;
        bool is_kept = number == REGISTER_PC || number == REGISTER_SP || (REGISTERS_CALLEE_SAVED >> number & 1);
        if (is_kept && unw_get_reg(&cursor, number, &value) == 0)
            register_set(caller, number, value);
    }
    // libunwind gives no place for the return address, so check that it is where a call puts it.
    struct target *target = unwinder->space->target;
    struct saved_places places = {.addresses[REGISTER_PC] = caller->values[REGISTER_SP] - WORD_SIZE};
    if (saved_places_find(&cursor, &places) &&
        target_word(target, places.addresses[REGISTER_PC]) == caller->values[REGISTER_PC])
        *shortcut = shortcut_learn(target->arena, frame, caller, &places);
    return STEP_DONE;
}
