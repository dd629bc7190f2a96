#include "core/debuginfo/pushed_arguments.h"

#include "core/arch/architecture.h"
#include "core/debuginfo/dies.h"

#include <stdlib.h>

enum { PROLOGUE_ROWS_MAX = 32, CALL_ALIGNMENT = 16 };

struct row {
    uint64_t end;
    uint64_t height; // of the CFA above the stack pointer; 0 if it is not given that way
    bool has_saved_registers;
};

static struct row row_at(struct module *module, uint64_t address)
{
    struct row row = {0};
    Dwarf_Frame *frame = frame_rules_at(module, address);
    if (!frame)
        return row;
    Dwarf_Op room[3], *rule;
    size_t count;
    dwarf_frame_info(frame, NULL, &row.end, NULL);
    if (dwarf_frame_cfa(frame, &rule, &count) == 0 && count == 1 && rule->atom == DW_OP_bregx &&
        rule->number == REGISTER_SP)
        row.height = rule->number2;
    for (int number = 0; number < REGISTER_COUNT; number++)
        if ((REGISTERS_CALLEE_SAVED >> number & 1) && dwarf_frame_register(frame, number, room, &rule, &count) == 0)
            row.has_saved_registers |= count > 0;
    free(frame);
    return row;
}

// LLVM describes all saved registers at once, when the frame is complete. A frame with none is made in one step, or
// else a page at a time.
static uint64_t body_height(struct module *module, uint64_t start, bool has_saved_registers)
{
    struct row row = {.end = start, .height = CALL_PUSH_SIZE};
    for (int i = 0; i < PROLOGUE_ROWS_MAX && row.height; i++) {
        uint64_t before = row.height;
        row = row_at(module, row.end);
        if (has_saved_registers ? row.has_saved_registers : row.height > before && row.height - before != PAGE_BYTES)
            return row.height;
    }
    return 0;
}

uint64_t pushed_arguments_size(const struct place *function, uint64_t address)
{
    SCOPED_ARENA(arena);
    struct module *module = function->scopes->module;
    struct code_ranges ranges = place_ranges(arena, function, 0);
    struct row here = ARGUMENTS_ARE_PUSHED ? row_at(module, address) : (struct row){0};
    FOR_EACH (range, &ranges) {
        bool applies = here.height > CALL_ALIGNMENT && address >= range->start && address < range->end;
        uint64_t body = applies ? body_height(module, range->start, here.has_saved_registers) : 0;
        // A function that calls keeps its frame aligned. The rest is the first call's padding.
        if (body && here.height > body)
            return here.height - body / CALL_ALIGNMENT * CALL_ALIGNMENT;
    }
    return 0;
}

static bool moves_stack_pointer(const struct instruction *at, enum operation operation)
{
    return at->operation == operation && at->operands[0].type == OPERAND_REGISTER &&
           at->operands[0].base == REGISTER_SP;
}

// Arguments are pushed after the previous call or branch. What follows the realignment at once is the frame itself.
static bool follows_pushes(const struct instructions *code, const struct instruction *at)
{
    while (at-- > code->items && !instruction_ends_stretch(at) && !moves_stack_pointer(at, OPERATION_OTHER)) {
        bool makes_frame = at > code->items && moves_stack_pointer(at - 1, OPERATION_OTHER);
        if (at->operation == OPERATION_PUSH || (moves_stack_pointer(at, OPERATION_SUBTRACT) && !makes_frame))
            return true;
    }
    return false;
}

// They are dropped before the next call or branch. An epilogue starts by setting the stack pointer from the frame's.
static bool precedes_drop(const struct instructions *code, const struct instruction *at)
{
    for (; at < code->items + code->count && !instruction_ends_stretch(at); at++)
        if (at->changed_registers >> REGISTER_SP & 1)
            return at->operation == OPERATION_POP || moves_stack_pointer(at, OPERATION_ADD);
    return false;
}

// Decoded once, for each of a frame's variables asks. Empty if the file lacks the bytes.
static const struct instructions *range_code(struct module *module, const struct code_range *range)
{
    struct instructions *code = *table_slot(module->arena, &module->code_by_start, range->start);
    if (code)
        return code;
    size_t size = 0;
    const uint8_t *bytes = module_bytes(module, range->start, &size);
    code = ARENA_NEW(module->arena, struct instructions);
    if (bytes && size >= range->end - range->start)
        instructions_decode(module->arena, bytes, range->end - range->start, range->start, code);
    return *table_slot(module->arena, &module->code_by_start, range->start) = code;
}

bool arguments_may_be_pushed(const struct place *function, uint64_t address)
{
    if (!ARGUMENTS_ARE_PUSHED)
        return false;
    SCOPED_ARENA(arena);
    struct code_ranges ranges = place_ranges(arena, function, 0);
    FOR_EACH (range, &ranges) {
        if (address < range->start || address >= range->end)
            continue;
        const struct instructions *code = range_code(function->scopes->module, range);
        const struct instruction *at = instructions_at(code, address);
        if (at)
            return follows_pushes(code, at) || precedes_drop(code, at + (at->operation == OPERATION_CALL));
    }
    return false;
}
