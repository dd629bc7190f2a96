// libunwind's remote interface over a target. Its own ptrace and core accessors fail on lld, mold and kernel cores.
#include "core/stack/step.h"

#include "core/base/worker.h"
#include "core/debuginfo/frame_rules.h"
#include "core/stack/frame_edges.h"
#include "core/stack/frame_index.h"
#include "core/stack/shortcut.h"

#include <libunwind.h>
#include <string.h>

// Exported for exactly this use, but in no installed header.
#define search_unwind_table UNW_OBJ(dwarf_search_unwind_table)
extern int search_unwind_table(unw_addr_space_t, unw_word_t, unw_dyn_info_t *, unw_proc_info_t *, int, void *);

// The encodings that linkers use in .eh_frame_hdr: unsigned 4 bytes, and signed 4 bytes from the section's start.
enum { COUNT_ENCODING = 0x03, TABLE_ENCODING = 0x3b };
enum { GUESSED_FRAME_MAX = 1 << 20 };

// libunwind reads its search table from the target, so one of our own making is shown where no process has memory.
#define INDEX_ADDRESS (1ULL << 63)

struct stepper {
    struct space *space;
    unw_addr_space_t address_space;
    const struct image *image;
    struct registers registers;
    struct table shortcuts, indexes_by_image;
    const struct frame_index *index; // only during a search
};

static int index_search(struct stepper *stepper, unw_word_t address, unw_proc_info_t *info, int needs_rules)
{
    const struct image *image = stepper->image;
    void **slot = table_slot(stepper->space->target->arena, &stepper->indexes_by_image, (uintptr_t)image);
    if (!*slot)
        *slot = frame_index_build(image->module);
    const struct frame_index *index = *slot;
    stepper->index = index;
    unw_dyn_info_t table = {
        .start_ip = address,
        .end_ip = address + 1,
        .format = UNW_INFO_FORMAT_REMOTE_TABLE,
        .u.rti = {.segbase = image->bias + index->base, .table_data = INDEX_ADDRESS, .table_len = index->entries.count},
    };
    int result = search_unwind_table(stepper->address_space, address, &table, info, needs_rules, stepper);
    stepper->index = NULL;
    return result;
}

static int find_proc_info(unw_addr_space_t address_space, unw_word_t address, unw_proc_info_t *info, int needs_rules,
                          void *argument)
{
    struct stepper *stepper = argument;
    const struct image *image = stepper->image = space_image_at(stepper->space, address);
    struct {
        uint8_t version, frames_encoding, count_encoding, table_encoding;
        uint32_t frames, count;
    } header;
    if (image && !image->unwind_table)
        return index_search(stepper, address, info, needs_rules);
    if (!image || !space_read_constant(stepper->space, image, image->unwind_table, &header, sizeof header) ||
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
    struct stepper *stepper = argument;
    uint64_t entry = (address - INDEX_ADDRESS) / sizeof *value;
    if (!writes && stepper->index && entry < stepper->index->entries.count) {
        memcpy(value, &stepper->index->entries.items[entry], sizeof *value);
        return 0;
    }
    return !writes && space_read_constant(stepper->space, stepper->image, address, value, sizeof *value) ? 0
                                                                                                         : -UNW_EINVAL;
}

static int access_reg(unw_addr_space_t address_space, unw_regnum_t number, unw_word_t *value, int writes,
                      void *argument)
{
    (void)address_space;
    struct stepper *stepper = argument;
    if (writes || !register_is_known(&stepper->registers, number))
        return -UNW_EBADREG;
    *value = stepper->registers.values[number];
    return 0;
}

static void address_space_release(void *address_space)
{
    unw_destroy_addr_space(address_space);
}

struct stepper *stepper_create(struct space *space)
{
    unw_accessors_t accessors = {
        .find_proc_info = find_proc_info,
        .put_unwind_info = put_unwind_info,
        .get_dyn_info_list_addr = get_dyn_info_list_addr,
        .access_mem = access_mem,
        .access_reg = access_reg,
    };
    struct stepper *stepper = ARENA_NEW(space->target->arena, struct stepper);
    stepper->space = space;
    stepper->address_space = unw_create_addr_space(&accessors, 0);
    unw_set_caching_policy(stepper->address_space, UNW_CACHE_NONE);
    arena_defer(space->target->arena, address_space_release, stepper->address_space);
    return stepper;
}

struct space *stepper_space(const struct stepper *stepper)
{
    return stepper->space;
}

bool stepper_function_range(struct stepper *stepper, uint64_t address, uint64_t *start, uint64_t *end)
{
    unw_proc_info_t info;
    if (unw_get_proc_info_by_ip(stepper->address_space, address, &info, stepper) != 0)
        return false;
    *start = info.start_ip;
    *end = info.end_ip;
    return true;
}

uint64_t stepper_exception_table(struct stepper *stepper, uint64_t address)
{
    unw_proc_info_t info;
    return unw_get_proc_info_by_ip(stepper->address_space, address, &info, stepper) == 0 ? info.lsda : 0;
}

static bool is_code(const struct target *target, uint64_t address)
{
    const struct mapping *mapping = target_mapping(target, address);
    return mapping && mapping->executable;
}

// An overwritten return address stays as it is, for the report to show.
static void return_address_settle(const struct target *target, struct registers *caller)
{
    uint64_t stripped = architecture.return_address_strip(caller->values[REGISTER_PC]);
    if (stripped != caller->values[REGISTER_PC] && is_code(target, stripped))
        caller->values[REGISTER_PC] = stripped;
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

static enum step_result libunwind_step(struct stepper *stepper, const struct registers *frame, uint64_t address,
                                       struct registers *caller)
{
    unw_cursor_t cursor;
    stepper->registers = *frame;
    stepper->registers.values[REGISTER_PC] = address;
    int result = unw_init_remote(&cursor, stepper->address_space, stepper) == 0 ? unw_step(&cursor) : -1;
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
    struct target *target = stepper->space->target;
    struct saved_places places = {.addresses[REGISTER_PC] = caller->values[REGISTER_SP] - WORD_SIZE};
    if (saved_places_find(&cursor, &places) &&
        target_word(target, places.addresses[REGISTER_PC]) == caller->values[REGISTER_PC])
        *table_slot(target->arena, &stepper->shortcuts, address) =
            shortcut_learn(target->arena, frame, caller, &places);
    return STEP_DONE;
}

static bool return_through(struct target *target, uint64_t slot, struct registers *caller)
{
    register_set(caller, REGISTER_PC, target_word(target, slot));
    register_set(caller, REGISTER_SP, slot + WORD_SIZE);
    return_address_settle(target, caller);
    return is_code(target, caller->values[REGISTER_PC]);
}

// For a frame that has run nothing since it was called.
static bool call_undo(struct target *target, const struct registers *frame, struct registers *caller)
{
    *caller = *frame;
    if (CALL_PUSH_SIZE)
        return return_through(target, frame->values[REGISTER_SP], caller);
    caller->known &= ~REGISTER_BIT(REGISTER_LINK);
    caller->values[REGISTER_PC] = frame->values[REGISTER_LINK];
    return register_is_known(frame, REGISTER_LINK) && caller->values[REGISTER_PC] % INSTRUCTION_ALIGNMENT == 0 &&
           is_code(target, caller->values[REGISTER_PC]);
}

// A linker's stub, or a leaf without rules: the link register leads into compiled code, and no frame record has it.
static bool is_frameless(struct stepper *stepper, const struct registers *frame)
{
    uint64_t link = frame->values[REGISTER_LINK], start, end;
    uint64_t recorded = target_word(stepper->space->target, frame->values[REGISTER_FP] + WORD_SIZE);
    return register_is_known(frame, REGISTER_LINK) && architecture.return_address_strip(recorded) != link &&
           stepper_function_range(stepper, link - 1, &start, &end);
}

// Code made at run time has no rules, but most of it keeps a frame pointer.
static enum step_result frame_pointer_step(struct target *target, const struct registers *frame,
                                           struct registers *caller)
{
    uint64_t pointer = frame->values[REGISTER_FP];
    *caller = (struct registers){0};
    register_set(caller, REGISTER_FP, target_word(target, pointer));
    bool is_plausible =
        register_is_known(frame, REGISTER_FP) && pointer - frame->values[REGISTER_SP] < GUESSED_FRAME_MAX;
    return is_plausible && return_through(target, pointer + WORD_SIZE, caller) ? STEP_DONE : STEP_NO_RULES;
}

static bool signal_frame_step(struct stepper *stepper, const struct image *image, const struct registers *frame,
                              struct registers *caller)
{
    uint8_t code[SIGNAL_RETURN_SIZE];
    uint64_t words[MCONTEXT_WORDS];
    if (!space_read_constant(stepper->space, image, frame->values[REGISTER_PC], code, sizeof code) ||
        !architecture.code_is_signal_return(code) ||
        !target_read(stepper->space->target, frame->values[REGISTER_SP] + SIGNAL_FRAME_REGISTERS, words, sizeof words))
        return false;
    *caller = architecture.registers_from_mcontext(words);
    struct target *target = stepper->space->target;
    uint64_t state = frame->values[REGISTER_SP] + SIGNAL_FRAME_FLOAT_STATE;
    registers_set_vectors(caller, target_vector_registers(
                                      target, SIGNAL_FRAME_POINTS_AT_FLOAT_STATE ? target_word(target, state) : state));
    return true;
}

static enum step_result libdw_step(struct stepper *stepper, const struct image *image, const struct registers *frame,
                                   uint64_t address, struct registers *caller)
{
    struct target *target = stepper->space->target;
    struct machine machine = {.target = target, .image = image, .registers = *frame, .address = address - image->bias};
    struct saved_places places = {0};
    enum rules_result result = frame_rules_step(&machine, caller, &places);
    // Go calls its signal handler's frame the outermost. It keeps a link register at the bottom of each frame.
    if (result == RULES_END_STACK && !CALL_PUSH_SIZE && module_is_go(image->module)) {
        register_set(caller, REGISTER_PC, target_word(target, frame->values[REGISTER_SP]));
        return is_code(target, caller->values[REGISTER_PC]) ? STEP_DONE : STEP_OUTERMOST;
    }
    if (result != RULES_FOLLOWED)
        return result == RULES_END_STACK ? STEP_OUTERMOST : STEP_NO_RULES;
    return_address_settle(target, caller);
    *table_slot(target->arena, &stepper->shortcuts, address) = shortcut_learn(target->arena, frame, caller, &places);
    return STEP_DONE;
}

// Fails where the rules can be taken as they are.
static bool edge_step(struct stepper *stepper, const struct image *image, const struct registers *frame,
                      struct registers *caller)
{
    uint64_t address = frame->values[REGISTER_PC], start;
    if (epilogue_has_begun(stepper->space, address) && epilogue_finish(stepper, frame, caller)) {
        return_address_settle(stepper->space->target, caller);
        return true;
    }
    struct machine machine = {
        .target = stepper->space->target, .image = image, .registers = *frame, .address = address - image->bias};
    if (!frame_rules_are_as_on_entry(image->module, machine.address, &start))
        return false;
    uint64_t growth = prologue_growth(stepper->space, start + image->bias, address);
    machine.registers.values[REGISTER_SP] += growth;
    if (!growth || frame_rules_step(&machine, caller, &(struct saved_places){0}) != RULES_FOLLOWED)
        return false;
    return_address_settle(stepper->space->target, caller);
    return true;
}

static enum step_result debug_frame_step(struct stepper *stepper, const struct image *image,
                                         const struct registers *frame, uint64_t address, struct registers *caller)
{
    if (!module_has_debug_frame(image->module) || !worker_step_begin(image->module->path))
        return STEP_NO_RULES;
    enum step_result result =
        module_debug_frame_open(image->module) ? libdw_step(stepper, image, frame, address, caller) : STEP_NO_RULES;
    worker_step_end();
    return result == STEP_OUTERMOST ? STEP_NO_RULES : result;
}

enum step_result stepper_step(struct stepper *stepper, const struct registers *frame, bool is_exact,
                              struct registers *caller)
{
    struct target *target = stepper->space->target;
    uint64_t address = frame->values[REGISTER_PC] - !is_exact, start, end;
    const struct shortcut *shortcut = *table_slot(target->arena, &stepper->shortcuts, address);
    if (shortcut && shortcut_take(target, shortcut, frame, caller)) {
        return_address_settle(target, caller);
        return STEP_DONE;
    }
    const struct image *image = space_image_at(stepper->space, address);
    // The trampoline may start its mapping, and then the address before it is no code.
    if (is_code(target, frame->values[REGISTER_PC]) && signal_frame_step(stepper, image, frame, caller))
        return STEP_THROUGH_SIGNAL;
    if (!is_code(target, address) || frame->values[REGISTER_PC] % INSTRUCTION_ALIGNMENT)
        return call_undo(target, frame, caller) ? STEP_DONE : STEP_DAMAGED;
    if (LIBUNWIND_CAN_STEP && stepper_function_range(stepper, address, &start, &end))
        return libunwind_step(stepper, frame, address, caller);
    if (EDGES_MAY_LACK_RULES && is_exact && image && edge_step(stepper, image, frame, caller))
        return STEP_DONE;
    enum step_result result =
        image && !LIBUNWIND_CAN_STEP ? libdw_step(stepper, image, frame, address, caller) : STEP_NO_RULES;
    if (image && result == STEP_NO_RULES)
        result = debug_frame_step(stepper, image, frame, address, caller);
    if (result != STEP_NO_RULES)
        return result;
    if (!CALL_PUSH_SIZE && is_exact && is_frameless(stepper, frame) && call_undo(target, frame, caller)) {
        caller->known &= REGISTERS_KEPT | REGISTER_BIT(REGISTER_SP) | REGISTER_BIT(REGISTER_PC);
        caller->vectors = NULL;
        return STEP_DONE;
    }
    return frame_pointer_step(target, frame, caller);
}
