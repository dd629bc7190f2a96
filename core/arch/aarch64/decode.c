// From an encoding to its group, and from the parts that come of it to the one that was asked for.
#include "core/arch/aarch64/aarch64.h"
#include "core/arch/aarch64/decoding.h"

#include <capstone.h>
#include <string.h>

// Whether a floating-point or vector instruction leaves its result in a general register.
static bool gives_integer(const struct decoding *decoding)
{
    bool is_conversion = matches(decoding, 0x5f20fc00, 0x1e200000),
         is_scaled_conversion = matches(decoding, 0x5f200000, 0x1e000000);
    unsigned code = bits(decoding, 18, 16);
    if (is_conversion || is_scaled_conversion)
        return code != 2 && code != 3 && code != 7;   // scvtf, ucvtf, and fmov from a general register
    return matches(decoding, 0xbfe0ec00, 0x0e002c00); // smov and umov
}

static void vector_decode(struct decoding *decoding)
{
    struct instruction *part = part_add(decoding, OPERATION_OTHER, NO_OPERAND, NO_OPERAND);
    bool is_comparison = matches(decoding, 0xff20fc00, 0x1e202000) || matches(decoding, 0xff200c00, 0x1e200400);
    if (gives_integer(decoding))
        part_change(part, destination_field(decoding));
    else if (!is_comparison)
        part->changed_vectors = 1U << destination_field(decoding);
}

// SVE, SME and what is still to come. The result is taken to go to both kinds of register.
static void scalable_decode(struct decoding *decoding)
{
    struct instruction *part = part_add(decoding, OPERATION_OTHER, NO_OPERAND, NO_OPERAND);
    part_change(part, destination_field(decoding));
    part->changed_vectors = 1U << destination_field(decoding);
    if (matches(decoding, 0xffa0f000, 0x04205000)) // addvl and its kin, which may move the stack pointer
        part->changed_registers = REGISTER_BIT(destination_field(decoding));
}

static void group_decode(struct decoding *decoding)
{
    if (matches(decoding, 0xffff0000, 0)) // udf
        part_add(decoding, OPERATION_TRAP, NO_OPERAND, NO_OPERAND)->trap_signal = SIGILL;
    else if (matches(decoding, 0x1c000000, 0x10000000))
        arithmetic_with_constant_decode(decoding);
    else if (matches(decoding, 0x1c000000, 0x14000000))
        control_decode(decoding);
    else if (matches(decoding, 0x0a000000, 0x08000000))
        access_decode(decoding);
    else if (matches(decoding, 0x0e000000, 0x0a000000))
        arithmetic_with_registers_decode(decoding);
    else if (matches(decoding, 0x0e000000, 0x0e000000))
        vector_decode(decoding);
    else if (matches(decoding, 0x9e000000, 0x84000000))
        scalable_access_decode(decoding);
    else
        scalable_decode(decoding);
}

bool aarch64_instruction_decode(const uint8_t *code, size_t size, uint64_t address, struct instruction *instruction)
{
    struct decoding decoding;
    if (size < sizeof decoding.word)
        return false;
    memcpy(&decoding.word, code, sizeof decoding.word);
    decoding.address = address - address % INSTRUCTION_ALIGNMENT;
    decoding.count = 0;
    group_decode(&decoding);
    unsigned last = (unsigned)decoding.count - 1, wanted = address % INSTRUCTION_ALIGNMENT;
    unsigned index = wanted < last ? wanted : last;
    *instruction = decoding.parts[index];
    instruction->address = decoding.address + index;
    instruction->has_more = index < last;
    instruction->size = instruction->has_more ? 1 : INSTRUCTION_MAX - index;
    return true;
}

// One that Capstone does not know goes by its bits, and the extension that older processors are likely to lack.
const char *aarch64_instruction_name(struct arena *arena, const uint8_t *code, size_t size)
{
    struct decoding decoding = {0};
    csh handle;
    if (size < sizeof decoding.word || cs_open(CS_ARCH_ARM64, CS_MODE_ARM, &handle) != CS_ERR_OK)
        return NULL;
    memcpy(&decoding.word, code, sizeof decoding.word);
    cs_insn *decoded;
    const char *name = NULL;
    if (cs_disasm(handle, code, sizeof decoding.word, 0, 1, &decoded)) {
        name = arena_strdup(arena, decoded->mnemonic);
        cs_free(decoded, 1);
    }
    cs_close(&handle);
    bool is_atomic = matches(&decoding, 0x3f200c00, 0x38200000) || matches(&decoding, 0x3fa07c00, 0x08a07c00);
    const char *extension = is_atomic                                    ? " (an atomic operation)"
                            : matches(&decoding, 0x1e000000, 0x04000000) ? " (SVE)"
                                                                         : "";
    return name ? name : arena_printf(arena, "0x%08x%s", decoding.word, extension);
}

bool aarch64_code_ends_with_call(const uint8_t code[CALL_SIZE_MAX])
{
    struct instruction call;
    return aarch64_instruction_decode(code, CALL_SIZE_MAX, 0, &call) && call.operation == OPERATION_CALL;
}

bool aarch64_fixed_call_decode(const uint8_t code[CALL_SIZE_MAX], uint64_t return_address, struct instruction *call)
{
    return return_address % INSTRUCTION_ALIGNMENT == 0 &&
           aarch64_instruction_decode(code, CALL_SIZE_MAX, return_address - CALL_SIZE_MAX, call) &&
           call->operation == OPERATION_CALL && call->operands[0].type == OPERAND_CONSTANT;
}
