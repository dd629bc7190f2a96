#include "core/debuginfo/frame_rules.h"

#include "core/debuginfo/evaluation.h"

#include <stdlib.h>

static void rules_release(void *rules)
{
    dwarf_cfi_end(rules);
}

Dwarf_Frame *frame_rules_at(struct module *module, uint64_t address)
{
    if (!module->unwind_rules && module->elf && (module->unwind_rules = dwarf_getcfi_elf(module->elf)))
        arena_defer(module->arena, rules_release, module->unwind_rules);
    Dwarf_Frame *frame;
    bool is_found = dwarf_cfi_addrframe(module->unwind_rules, address, &frame) == 0 ||
                    dwarf_cfi_addrframe(dwarf_getcfi(module->dwarf), address, &frame) == 0;
    return is_found ? frame : NULL;
}

bool module_has_debug_frame(struct module *module)
{
    return elf_section_named(module->elf, ".debug_frame") ||
           elf_section_named(module_debug_elf(module), ".debug_frame");
}

bool module_debug_frame_open(struct module *module)
{
    return module_dwarf(module);
}

bool frame_rules_are_as_on_entry(struct module *module, uint64_t address, uint64_t *start)
{
    Dwarf_Frame *frame = frame_rules_at(module, address);
    Dwarf_Op *rule;
    size_t count;
    bool has_no_frame = frame && dwarf_frame_cfa(frame, &rule, &count) == 0 && count == 1 &&
                        rule->atom == DW_OP_bregx && rule->number == REGISTER_SP && rule->number2 == CALL_PUSH_SIZE &&
                        dwarf_frame_info(frame, start, NULL, NULL) >= 0;
    free(frame);
    return has_no_frame;
}

// `column` is where the rules have the caller's register `number`. Returns false if they call it undefined.
static bool register_recover(const struct machine *machine, Dwarf_Frame *frame, int column, int number,
                             struct registers *caller, struct saved_places *places)
{
    Dwarf_Op room[3], *operations;
    size_t count;
    if (dwarf_frame_register(frame, column, room, &operations, &count) != 0)
        return true;
    int own = register_from_dwarf((uint64_t)column);
    if (!count) { // not mentioned, so unchanged
        if (own != REGISTER_PC && register_is_known(&machine->registers, own))
            register_set(caller, number, machine->registers.values[own]);
        return !operations;
    }
    struct location location = piece_evaluate(machine, NULL, operations, count);
    uint64_t value;
    if (location_read(machine->target, &location, &value, sizeof value))
        register_set(caller, number, value);
    places->addresses[number] = location.address;
    places->is_irregular |= location.type != LOCATION_MEMORY;
    return true;
}

enum rules_result frame_rules_step(const struct machine *machine, struct registers *caller, struct saved_places *places)
{
    Dwarf_Frame *frame = frame_rules_at(machine->image->module, machine->address);
    if (!frame)
        return RULES_MISSING;
    Dwarf_Op *operations;
    size_t count;
    struct machine framed = *machine;
    framed.frame_address =
        dwarf_frame_cfa(frame, &operations, &count) == 0 ? piece_evaluate(machine, NULL, operations, count).address : 0;
    *caller = (struct registers){0};
    register_set(caller, REGISTER_SP, framed.frame_address);
    for (int number = 0; number < REGISTER_COUNT; number++)
        if (REGISTERS_KEPT >> number & 1)
            register_recover(&framed, frame, register_to_dwarf(number), number, caller, places);
    bool has_caller =
        register_recover(&framed, frame, dwarf_frame_info(frame, NULL, NULL, NULL), REGISTER_PC, caller, places);
    free(frame);
    if (!has_caller)
        return RULES_END_STACK;
    return framed.frame_address && register_is_known(caller, REGISTER_PC) ? RULES_FOLLOWED : RULES_MISSING;
}
