#include "core/arch/instruction.h"

#include <Zydis/Zydis.h>
#include <stdlib.h>

static int register_number(ZydisRegister name)
{
    static const int numbers[] = {0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15};
    ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    return whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_R15 ? numbers[whole - ZYDIS_REGISTER_RAX]
                                                                      : REGISTER_NONE;
}

static enum operation operation_of(const ZydisDecodedInstruction *decoded)
{
    static const struct {
        ZydisMnemonic mnemonic;
        enum operation operation;
    } known[] = {
        {ZYDIS_MNEMONIC_MOV, OPERATION_MOVE},          {ZYDIS_MNEMONIC_MOVZX, OPERATION_MOVE},
        {ZYDIS_MNEMONIC_MOVSX, OPERATION_MOVE_SIGNED}, {ZYDIS_MNEMONIC_MOVSXD, OPERATION_MOVE_SIGNED},
        {ZYDIS_MNEMONIC_CDQE, OPERATION_MOVE_SIGNED},  {ZYDIS_MNEMONIC_LEA, OPERATION_ADDRESS},
        {ZYDIS_MNEMONIC_ADD, OPERATION_ADD},           {ZYDIS_MNEMONIC_SUB, OPERATION_SUBTRACT},
        {ZYDIS_MNEMONIC_DIV, OPERATION_DIVIDE},        {ZYDIS_MNEMONIC_IDIV, OPERATION_DIVIDE_SIGNED},
        {ZYDIS_MNEMONIC_PUSH, OPERATION_PUSH},         {ZYDIS_MNEMONIC_POP, OPERATION_POP},
        {ZYDIS_MNEMONIC_LEAVE, OPERATION_LEAVE},       {ZYDIS_MNEMONIC_CALL, OPERATION_CALL},
        {ZYDIS_MNEMONIC_JMP, OPERATION_JUMP},          {ZYDIS_MNEMONIC_RET, OPERATION_RETURN},
        {ZYDIS_MNEMONIC_NOP, OPERATION_NOTHING},       {ZYDIS_MNEMONIC_ENDBR64, OPERATION_NOTHING},
        {ZYDIS_MNEMONIC_UD2, OPERATION_STOP},          {ZYDIS_MNEMONIC_HLT, OPERATION_STOP},
        {ZYDIS_MNEMONIC_SHL, OPERATION_SHIFT_LEFT},    {ZYDIS_MNEMONIC_IMUL, OPERATION_MULTIPLY},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].mnemonic == decoded->mnemonic)
            return known[i].operation;
    return decoded->meta.category == ZYDIS_CATEGORY_COND_BR ? OPERATION_BRANCH : OPERATION_OTHER;
}

static struct operand operand_of(const ZydisDecodedOperand *decoded, uint64_t next_address)
{
    struct operand operand = {
        .base = REGISTER_NONE,
        .index = REGISTER_NONE,
        .size = decoded->size / 8U,
        .is_read = decoded->actions & ZYDIS_OPERAND_ACTION_MASK_READ,
        .is_written = decoded->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE,
    };
    if (decoded->type == ZYDIS_OPERAND_TYPE_REGISTER) {
        operand.base = register_number(decoded->reg.value);
        bool is_high_byte = decoded->reg.value >= ZYDIS_REGISTER_AH && decoded->reg.value <= ZYDIS_REGISTER_BH;
        operand.type = operand.base == REGISTER_NONE || is_high_byte ? OPERAND_OTHER : OPERAND_REGISTER;
    } else if (decoded->type == ZYDIS_OPERAND_TYPE_MEMORY && decoded->mem.type != ZYDIS_MEMOP_TYPE_VSIB) {
        operand.type = OPERAND_MEMORY;
        operand.base = register_number(decoded->mem.base);
        operand.index = register_number(decoded->mem.index);
        operand.scale = decoded->mem.scale;
        operand.number =
            (uint64_t)decoded->mem.disp.value + (decoded->mem.base == ZYDIS_REGISTER_RIP ? next_address : 0);
        operand.is_thread_local =
            decoded->mem.segment == ZYDIS_REGISTER_FS || decoded->mem.segment == ZYDIS_REGISTER_GS;
    } else if (decoded->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
        operand.type = OPERAND_CONSTANT;
        operand.number = decoded->imm.value.u + (decoded->imm.is_relative ? next_address : 0);
    }
    return operand;
}

bool instruction_decode(const uint8_t *code, size_t size, uint64_t address, struct instruction *instruction)
{
    ZydisDecoder decoder;
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, code, size, &decoded, operands)))
        return false;
    *instruction = (struct instruction){
        .address = address,
        .size = decoded.length,
        .operation = operation_of(&decoded),
        .mnemonic = ZydisMnemonicGetString(decoded.mnemonic),
    };
    ZydisExceptionClass class = decoded.meta.exception_class;
    instruction->needs_alignment = class == ZYDIS_EXCEPTION_CLASS_SSE1 || class == ZYDIS_EXCEPTION_CLASS_SSE2 ||
                                   class == ZYDIS_EXCEPTION_CLASS_SSE4 || class == ZYDIS_EXCEPTION_CLASS_AVX1 ||
                                   class == ZYDIS_EXCEPTION_CLASS_E1;
    for (int i = 0; i < decoded.operand_count; i++) {
        struct operand operand = operand_of(&operands[i], address + decoded.length);
        if (operands[i].type == ZYDIS_OPERAND_TYPE_REGISTER && operand.is_written && operand.base != REGISTER_NONE)
            instruction->changed_registers |= 1U << operand.base;
        if (i < OPERANDS_MAX && instruction->operation != OPERATION_NOTHING)
            instruction->operands[i] = operand;
    }
    if (instruction->operation == OPERATION_CALL)
        instruction->changed_registers = REGISTERS_ALL & ~(REGISTERS_CALLEE_SAVED | 1 << REGISTER_SP);
    return true;
}

bool instruction_decode_call_before(const uint8_t code[CALL_SIZE_MAX], uint64_t return_address,
                                    struct instruction *call)
{
    for (unsigned size = CALL_SIZE_MAX - 1; size <= CALL_SIZE_MAX; size++)
        if (instruction_decode(code + CALL_SIZE_MAX - size, size, return_address - size, call) && call->size == size &&
            call->operation == OPERATION_CALL && call->operands[0].base == REGISTER_NONE &&
            call->operands[0].index == REGISTER_NONE)
            return true;
    return false;
}

void instructions_decode(struct arena *arena, const uint8_t *code, size_t size, uint64_t address,
                         struct instructions *instructions)
{
    struct instruction instruction;
    for (size_t at = 0; instruction_decode(code + at, size - at, address + at, &instruction); at += instruction.size)
        VECTOR_PUSH(arena, instructions, instruction);
}

static int instruction_holds(const void *address, const void *item)
{
    const struct instruction *instruction = item;
    uint64_t wanted = *(const uint64_t *)address;
    return wanted < instruction->address ? -1 : wanted - instruction->address >= instruction->size;
}

const struct instruction *instructions_at(const struct instructions *instructions, uint64_t address)
{
    if (!instructions->count)
        return NULL;
    return bsearch(&address, instructions->items, instructions->count, sizeof *instructions->items, instruction_holds);
}

bool instruction_falls_through(const struct instruction *instruction)
{
    return instruction->operation != OPERATION_JUMP && instruction->operation != OPERATION_RETURN &&
           instruction->operation != OPERATION_STOP;
}

uint64_t instruction_jump_target(const struct instruction *instruction)
{
    bool jumps = instruction->operation == OPERATION_JUMP || instruction->operation == OPERATION_BRANCH;
    return jumps && instruction->operands[0].type == OPERAND_CONSTANT ? instruction->operands[0].number : 0;
}

bool operand_address(const struct operand *operand, const struct registers *registers, uint64_t *address)
{
    bool has_base = operand->base != REGISTER_NONE, has_index = operand->index != REGISTER_NONE;
    if (operand->type != OPERAND_MEMORY || operand->is_thread_local ||
        (has_base && !register_is_known(registers, operand->base)) ||
        (has_index && !register_is_known(registers, operand->index)))
        return false;
    *address = operand->number + (has_base ? registers->values[operand->base] : 0) +
               (has_index ? registers->values[operand->index] * operand->scale : 0);
    return true;
}

uint64_t number_truncate(uint64_t number, size_t size)
{
    return size >= WORD_SIZE ? number : number & ((1ULL << size * 8) - 1);
}

int64_t number_sign_extend(uint64_t number, size_t size)
{
    uint64_t sign = size && size < WORD_SIZE ? 1ULL << (size * 8 - 1) : 0;
    return (int64_t)((number_truncate(number, size) ^ sign) - sign);
}
