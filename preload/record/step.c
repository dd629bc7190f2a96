#include "preload/record/step.h"

#include "preload/arch/processor.h"
#include "preload/crash/module.h"

#include <dwarf.h>
#include <stdbool.h>
#include <stddef.h>

enum { REMEMBERED_MAX = 8 };
enum { TABLE_ENCODING = DW_EH_PE_datarel | DW_EH_PE_sdata4, ADDRESS_ENCODING = DW_EH_PE_pcrel | DW_EH_PE_sdata4 };

struct program {
    const uint8_t *at, *end;
    uint64_t location;
    int64_t code_alignment, data_alignment;
    struct step step, remembered[REMEMBERED_MAX];
    int depth;
};

static uint64_t read_fixed(const uint8_t **at, int size)
{
    uint64_t value = 0;
    for (int i = 0; i < size; i++)
        value |= (uint64_t) * (*at)++ << (8 * i);
    return value;
}

static int64_t read_leb(const uint8_t **at, bool is_signed)
{
    uint64_t value = 0, byte = 0x80;
    int shift = 0;
    for (; (byte & 0x80) && shift < 63; shift += 7) {
        byte = *(*at)++;
        value |= (byte & 0x7f) << shift;
    }
    return (int64_t)(is_signed && (byte & 0x40) ? value | ~0ULL << shift : value);
}

static enum step_base base_of(int64_t number)
{
    if (number == DWARF_SP)
        return STEP_FROM_SP;
    return number == DWARF_FP ? STEP_FROM_FP : STEP_END;
}

// An offset of 0 says that the register has its caller's value again.
static void register_place(struct program *program, int64_t number, int64_t offset)
{
    if (number == DWARF_FP)
        program->step.saved_fp_offset = offset;
    else if (number == DWARF_RETURN_ADDRESS)
        program->step.return_offset = offset;
}

static void register_saved(struct program *program, int64_t number, bool is_signed)
{
    register_place(program, number, read_leb(&program->at, is_signed) * program->data_alignment);
}

// gcc writes this one for a function that realigns its stack.
static void frame_expression(struct program *program)
{
    int64_t size = read_leb(&program->at, false);
    const uint8_t *operand = program->at + 1;
    program->step.frame_offset = read_leb(&operand, true);
    program->step.base = *program->at == DW_OP_breg0 + DWARF_FP && *operand == DW_OP_deref ? STEP_THROUGH_FP : STEP_END;
    program->at += size;
}

static bool operation_run(struct program *program)
{
    const uint8_t **at = &program->at;
    uint8_t byte = *(*at)++, low = byte & 0x3f;
    switch (byte & 0xc0 ? byte & 0xc0 : byte) {
    case DW_CFA_nop:
    case DW_CFA_GNU_window_save: // says that the return address is signed, and every one is stripped
        return true;
    case DW_CFA_advance_loc:
        program->location += low * (uint64_t)program->code_alignment;
        return true;
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
        program->location += read_fixed(at, 1 << (byte - DW_CFA_advance_loc1)) * (uint64_t)program->code_alignment;
        return true;
    case DW_CFA_offset:
        register_saved(program, low, false);
        return true;
    case DW_CFA_offset_extended:
    case DW_CFA_offset_extended_sf:
        register_saved(program, read_leb(at, false), byte == DW_CFA_offset_extended_sf);
        return true;
    case DW_CFA_restore:
        register_place(program, low, 0);
        return true;
    case DW_CFA_restore_extended:
        register_place(program, read_leb(at, false), 0);
        return true;
    case DW_CFA_undefined:
        return read_leb(at, false) != DWARF_RETURN_ADDRESS;
    case DW_CFA_remember_state:
        if (program->depth == REMEMBERED_MAX)
            return false;
        program->remembered[program->depth++] = program->step;
        return true;
    case DW_CFA_restore_state:
        if (program->depth == 0)
            return false;
        program->step = program->remembered[--program->depth];
        return true;
    case DW_CFA_def_cfa:
        program->step.base = base_of(read_leb(at, false));
        program->step.frame_offset = read_leb(at, false);
        return true;
    case DW_CFA_def_cfa_register:
        program->step.base = base_of(read_leb(at, false));
        return true;
    case DW_CFA_def_cfa_offset:
        program->step.frame_offset = read_leb(at, false);
        return true;
    case DW_CFA_def_cfa_expression:
        frame_expression(program);
        return true;
    case DW_CFA_expression: {
        read_leb(at, false);
        int64_t size = read_leb(at, false);
        *at += size;
        return true;
    }
    case DW_CFA_GNU_args_size:
        read_leb(at, false);
        return true;
    default:
        return false;
    }
}

static bool program_run(struct program *program, uint64_t instruction)
{
    while (program->at < program->end && program->location <= instruction)
        if (!operation_run(program))
            return false;
    return true;
}

// Leaves `program` at the CIE's instructions. Accepts what compilers write, and no signal frames.
static bool common_entry_read(const uint8_t *at, struct program *program)
{
    uint64_t length = read_fixed(&at, 4);
    program->end = at + length;
    const uint8_t *augmentation = at + 5;
    for (at = augmentation; *at; at++)
        if (*at == 'S')
            return false;
    char last = (char)(at[-1] == 'B' ? at[-2] : at[-1]); // that one names a signing key, and has no data
    if (augmentation[0] != 'z' || last != 'R')
        return false;
    at++;
    program->code_alignment = read_leb(&at, false);
    program->data_alignment = read_leb(&at, true);
    read_leb(&at, false);
    int64_t size = read_leb(&at, false);
    program->at = at + size;
    return program->at[-1] == ADDRESS_ENCODING;
}

static const uint8_t *entry_find(uint64_t instruction)
{
    const uint8_t *header = module_unwind_table((const void *)instruction);
    if (!header || header[0] != 1 || header[3] != TABLE_ENCODING)
        return NULL;
    const struct {
        int32_t start, entry;
    } *table = (const void *)(header + 12);
    uint32_t low = 0, high = *(const uint32_t *)(header + 8);
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if ((uint64_t)(header + table[middle].start) <= instruction)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? header + table[low - 1].entry : NULL;
}

struct step step_at(uint64_t instruction)
{
    const uint8_t *entry = entry_find(instruction);
    if (!entry)
        return (struct step){0};
    const uint8_t *at = entry;
    const uint8_t *end = entry + 4 + read_fixed(&at, 4);
    const uint8_t *common = entry + 4 - read_fixed(&at, 4);
    uint64_t start = (uint64_t)(entry + 8 + (int32_t)read_fixed(&at, 4));
    struct program program = {.location = start};
    if (instruction - start >= read_fixed(&at, 4) || !common_entry_read(common, &program) ||
        !program_run(&program, instruction))
        return (struct step){0};
    int64_t augmentation_size = read_leb(&at, false);
    program.at = at + augmentation_size;
    program.end = end;
    return program_run(&program, instruction) ? program.step : (struct step){0};
}
