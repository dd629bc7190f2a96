#include "core/stack/code.h"

#include "core/base/path.h"
#include "core/base/text.h"

enum { FUNCTION_SIZE_MAX = 512 << 10 };

bool code_instruction_at(struct space *space, uint64_t address, struct instruction *instruction)
{
    uint8_t code[INSTRUCTION_MAX];
    const struct image *image = space_image_at(space, address);
    for (size_t size = sizeof code; size; size--) // the mapping may end sooner
        if (space_read_constant(space, image, address - address % INSTRUCTION_ALIGNMENT, code, size))
            return architecture.instruction_decode(code, size, address, instruction);
    return false;
}

const char *code_instruction_name(struct arena *arena, struct space *space, const struct instruction *instruction)
{
    uint8_t code[INSTRUCTION_MAX];
    size_t size = instruction->size > INSTRUCTION_ALIGNMENT ? instruction->size : INSTRUCTION_ALIGNMENT;
    bool is_read =
        space_read_constant(space, space_image_at(space, instruction->address), instruction->address, code, size);
    return is_read ? architecture.instruction_name(arena, code, size) : NULL;
}

struct instructions code_function_at(struct arena *arena, struct stepper *stepper, uint64_t address)
{
    struct space *space = stepper_space(stepper);
    struct instructions instructions = {0};
    uint64_t start, end;
    if (!stepper_function_range(stepper, address, &start, &end) || end - start > FUNCTION_SIZE_MAX)
        return instructions;
    uint8_t *code = arena_alloc(arena, end - start);
    if (space_read_constant(space, space_image_at(space, address), start, code, end - start))
        instructions_decode(arena, code, end - start, start, &instructions);
    return instructions;
}

static bool is_through_slot(const struct instruction *transfer)
{
    const struct operand *operand = &transfer->operands[0];
    return operand->type == OPERAND_MEMORY && operand->base == REGISTER_NONE && operand->index == REGISTER_NONE;
}

static struct destination slot_destination(struct space *space, const struct instruction *transfer)
{
    const struct image *image = space_image_at(space, transfer->address);
    uint64_t slot = transfer->operands[0].number, address = target_word(space->target, slot);
    const char *symbol = image ? module_import_at(image->module, slot - image->bias) : NULL;
    bool is_unbound =
        symbol && space_image_at(space, address) == image && !module_function_at(image->module, address - image->bias);
    // A slot that is no import is a variable, which may have changed since the call.
    return (struct destination){symbol, symbol && !is_unbound ? address : 0};
}

// A stub may build its slot's address and load the target first. Then `jump` is given as if it went through the slot.
// The code is read from `module` at the file's own address, if there is no `space`.
static bool stub_jump_find(struct space *space, const struct module *module, uint64_t address, struct instruction *jump)
{
    enum { STUB_INSTRUCTIONS_MAX = ADDRESSES_ARE_BUILT ? 6 : 3 };
    struct registers built = {0};
    struct operand slot = {0};
    int holder = REGISTER_NONE;
    *jump = (struct instruction){.address = address};
    for (int i = 0; i < STUB_INSTRUCTIONS_MAX; i++) {
        uint64_t next = jump->address + jump->size;
        if (space ? !code_instruction_at(space, next, jump) : !module_instruction_at(module, next, jump))
            break;
        struct operand *to = &jump->operands[0], *from = &jump->operands[1];
        uint64_t at = 0;
        if (jump->operation == OPERATION_JUMP && to->type == OPERAND_REGISTER && to->base == holder)
            *to = slot;
        if (jump->operation == OPERATION_JUMP)
            return is_through_slot(jump);
        bool is_built = to->type == OPERAND_REGISTER && operand_address(from, &built, &at) && ADDRESSES_ARE_BUILT;
        if (is_built && jump->operation == OPERATION_ADDRESS) {
            register_set(&built, to->base, at);
        } else if (is_built && jump->operation == OPERATION_MOVE) {
            slot = (struct operand){OPERAND_MEMORY, REGISTER_NONE, REGISTER_NONE, .size = WORD_SIZE, .number = at};
            holder = to->base;
            built.known &= ~REGISTER_BIT(holder);
        } else if (jump->operation == OPERATION_MOVE) {
            built.known &= ~jump->changed_registers;
            holder = to->base == holder ? REGISTER_NONE : holder;
        } else if (jump->operation != OPERATION_NOTHING) {
            break;
        }
    }
    return false;
}

bool code_may_be_stub(struct space *space, uint64_t address)
{
    struct instruction jump;
    return stub_jump_find(space, NULL, address, &jump);
}

struct destination code_destination(struct space *space, const struct instruction *transfer)
{
    if (is_through_slot(transfer))
        return slot_destination(space, transfer);
    uint64_t address = transfer->operands[0].number;
    const struct image *image = space_image_at(space, address);
    if (transfer->operands[0].type != OPERAND_CONSTANT || !image)
        return (struct destination){0};
    const struct symbol *symbol = module_function_at(image->module, address - image->bias);
    if (symbol && symbol->start == address - image->bias && !text_ends(symbol->name, "$plt"))
        return (struct destination){symbol->name, address};
    struct instruction jump;
    if (stub_jump_find(space, NULL, address, &jump))
        return slot_destination(space, &jump);
    return (struct destination){NULL, symbol ? 0 : address};
}

struct destination module_destination(struct module *module, const struct instruction *transfer)
{
    uint64_t address = transfer->operands[0].number;
    struct instruction jump;
    if (is_through_slot(transfer))
        return (struct destination){module_import_at(module, address), 0};
    if (transfer->operands[0].type != OPERAND_CONSTANT)
        return (struct destination){0};
    const struct symbol *symbol = module_function_at(module, address);
    if (symbol && symbol->start == address && !text_ends(symbol->name, "$plt"))
        return (struct destination){symbol->name, address};
    if (stub_jump_find(NULL, module, address, &jump))
        return (struct destination){module_import_at(module, jump.operands[0].number), 0};
    return (struct destination){NULL, address};
}

static bool fixed_call_before(struct space *space, uint64_t return_address, struct instruction *call)
{
    uint8_t code[CALL_SIZE_MAX];
    const struct image *image = space_image_at(space, return_address - 1);
    return space_read_constant(space, image, return_address - sizeof code, code, sizeof code) &&
           architecture.fixed_call_decode(code, return_address, call);
}

struct destination code_callee(struct space *space, uint64_t return_address)
{
    struct instruction call;
    return fixed_call_before(space, return_address, &call) ? code_destination(space, &call) : (struct destination){0};
}

uint64_t code_direct_callee(struct space *space, uint64_t return_address)
{
    struct instruction call;
    bool is_direct = fixed_call_before(space, return_address, &call) && call.operands[0].type == OPERAND_CONSTANT;
    return is_direct ? call.operands[0].number : 0;
}

bool code_is_ours(struct space *space, uint64_t address)
{
    const struct mapping *mapping = target_mapping(space->target, address);
    return mapping && path_is_shim(mapping->path);
}
