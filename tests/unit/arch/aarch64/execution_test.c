// Runs random instructions on the processor, and holds the decoder's account of each to what it did.
#include "core/arch/architecture.h"
#include "tests/support/harness.h"

#include <setjmp.h>
#include <string.h>
#include <sys/mman.h>

SUITE(aarch64_execution);

enum { USED_REGISTERS = 8, MEMORY_SIZE = 512, TRIES = 1500, INSTRUCTION_SLOT = 5 };

struct state {
    uint64_t registers[USED_REGISTERS];
    _Alignas(16) uint8_t memory[MEMORY_SIZE];
};

// The bits of `random` vary. Those that are left out keep register numbers below 8, and offsets small.
struct family {
    const char *name;
    uint32_t pattern, random;
};

static const struct family families[] = {
    {"add a constant", 0x11000000, 0xe07ffce7},
    {"logic with a constant", 0x12000000, 0xe07ffce7},
    {"and with a mask", 0x12000000, 0x80407ce7},
    {"or of a constant and zero", 0x320003e0, 0x807ffc07},
    {"wide move", 0x12800000, 0xe07fffe7},
    {"bit field", 0x13000000, 0xe07ffce7},
    {"bit field of whole bytes", 0x93401c00, 0x403f60e7},
    {"move a register", 0x2a0003e0, 0x80070007},
    {"add a shifted register", 0x0b000000, 0xe0c7fce7},
    {"negate", 0x4b0003e0, 0x80071c07},
    {"add an extended register", 0x0b200000, 0xe007fce7},
    {"multiply", 0x1b000000, 0x80e79ce7},
    {"pair", 0x28000000, 0xc5c39ce7},
    {"pair below its base", 0x283c0000, 0xc5c39ce7},
    {"scaled offset", 0x39000000, 0xc4c01ce7},
    {"unscaled offset", 0x38000000, 0xc4c7fce7},
    {"negative offset", 0x381c0000, 0xc4c3fce7},
    {"register offset", 0x38204800, 0xc4c7b0e7},
    {"atomic", 0x38200000, 0xc0c7f0e7},
    {"ordered and swap", 0x08807c00, 0xc06780e7},
    {"structures", 0x0c000000, 0x41c0fce7},
    {"conversions", 0x1e200000, 0x80df00e7},
    {"elements", 0x0e000400, 0x601f78e7},
};

static struct state real;
static sigjmp_buf refusal;

static void on_refusal(int number)
{
    siglongjmp(refusal, number);
}

// Returns false if the processor refuses it.
static bool instruction_run(uint32_t word)
{
    // mov x9, x0; four ldp; the instruction; four stp; ret
    static const uint32_t frame[] = {0xaa0003e9, 0xa9400520, 0xa9410d22, 0xa9421524, 0xa9431d26, 0,
                                     0xa9000520, 0xa9010d22, 0xa9021524, 0xa9031d26, 0xd65f03c0};
    static uint32_t *code;
    if (!code)
        code = mmap(NULL, sizeof frame, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(code, frame, sizeof frame);
    code[INSTRUCTION_SLOT] = word;
    __builtin___clear_cache((char *)code, (char *)code + sizeof frame);
    if (sigsetjmp(refusal, 1))
        return false;
    ((void (*)(uint64_t *))code)(real.registers);
    return true;
}

// What the decoder's parts say that the state becomes. A register or byte that they only say is changed is taken as is.
struct model {
    struct registers registers;
    uint8_t memory[MEMORY_SIZE];
};

static uint8_t *model_bytes(struct model *model, const struct operand *operand)
{
    uint64_t address = 0;
    if (!operand_address(operand, &model->registers, &address) ||
        address - (uint64_t)real.memory > MEMORY_SIZE - operand->size)
        cr_assert_fail("an operand lies outside the memory that its base points into");
    uint64_t offset = address - (uint64_t)real.memory;
    return model->memory + offset;
}

static uint64_t model_read(struct model *model, const struct operand *operand)
{
    uint64_t value = operand->type == OPERAND_REGISTER ? model->registers.values[operand->base] : operand->number;
    if (operand->type == OPERAND_MEMORY)
        memcpy(&value, model_bytes(model, operand), operand->size);
    if (operand->narrow_size && operand->type == OPERAND_REGISTER)
        return operand->is_signed ? (uint64_t)number_sign_extend(value, operand->narrow_size)
                                  : number_truncate(value, operand->narrow_size);
    return number_truncate(value, operand->size);
}

static bool model_compute(struct model *model, const struct instruction *part, uint64_t *result)
{
    const struct operand *operands = part->operands;
    if (part->operation == OPERATION_MOVE)
        *result = model_read(model, &operands[1]);
    else if (part->operation == OPERATION_MOVE_SIGNED)
        *result = (uint64_t)number_sign_extend(model_read(model, &operands[1]), operands[1].size);
    else if (part->operation == OPERATION_MULTIPLY)
        *result = model_read(model, &operands[1]) * model_read(model, &operands[2]) + model_read(model, &operands[3]);
    else if (part->operation == OPERATION_INSERT)
        *result = (model_read(model, &operands[0]) & ~operands[2].number) | operands[1].number;
    else
        return part->operation == OPERATION_ADDRESS && operand_address(&operands[1], &model->registers, result);
    return true;
}

static void model_run(struct model *model, const struct instruction *part)
{
    const struct operand *to = &part->operands[0];
    uint64_t result;
    bool is_computed = model_compute(model, part, &result);
    if (to->type == OPERAND_MEMORY && to->is_written) {
        uint8_t *bytes = model_bytes(model, to);
        memcpy(bytes, is_computed ? (uint8_t *)&result : real.memory + (bytes - model->memory), to->size);
    }
    for (int number = 0; number < USED_REGISTERS; number++)
        if (part->changed_registers >> number & 1)
            model->registers.values[number] = real.registers[number];
    if (is_computed && to->type == OPERAND_REGISTER)
        model->registers.values[to->base] = number_truncate(result, to->size);
}

// Where a register has two roles in an access, the manual leaves open what happens.
static bool state_prepare(uint32_t word, uint64_t *seed)
{
    for (size_t i = 0; i < USED_REGISTERS; i++)
        real.registers[i] = random_below(seed, 1ULL << 32) << 32 | random_below(seed, 1ULL << 32);
    for (size_t i = 0; i < MEMORY_SIZE; i++)
        real.memory[i] = (uint8_t)random_below(seed, 256);
    unsigned target = word & 31, base = word >> 5 & 31, second_target = word >> 10 & 31, index = word >> 16 & 31;
    bool is_access = (word & 0x0a000000) == 0x08000000, is_pair = (word & 0x38000000) == 0x28000000;
    if (!is_access)
        return true;
    real.registers[index % USED_REGISTERS] =
        (word >> 21 & 1) && (word >> 15 & 1) ? -random_below(seed, 8) : random_below(seed, 8);
    real.registers[base] = (uint64_t)real.memory + MEMORY_SIZE / 2;
    bool may_share_base = is_pair ? (word >> 23 & 3) == 2 : word >> 24 & 1;
    return (may_share_base || (base != target && base != second_target)) && base != index &&
           !(is_pair && target == second_target);
}

static bool instruction_check(const char *family, uint32_t word, uint64_t *seed)
{
    struct model model = {0};
    if (!state_prepare(word, seed))
        return false;
    for (int number = 0; number < USED_REGISTERS; number++)
        register_set(&model.registers, number, real.registers[number]);
    memcpy(model.memory, real.memory, MEMORY_SIZE);
    if (!instruction_run(word))
        return false;
    struct instructions parts = {0};
    instructions_decode(test_arena(), (const uint8_t *)&word, sizeof word, 0, &parts);
    FOR_EACH (part, &parts)
        model_run(&model, part);
    if (memcmp(model.registers.values, real.registers, sizeof real.registers) != 0 ||
        memcmp(model.memory, real.memory, MEMORY_SIZE) != 0)
        cr_assert_fail("%s: 0x%08x does not do what it was decoded as", family, word);
    return true;
}

Test(aarch64_execution, each_instruction_does_what_it_was_decoded_as)
{
    uint64_t seed = 1;
    signal(SIGILL, on_refusal);
    signal(SIGBUS, on_refusal);
    for (const struct family *family = families; family < families + COUNT_OF(families); family++) {
        int checked = 0;
        for (int i = 0; i < TRIES; i++)
            checked += instruction_check(
                family->name, family->pattern | ((uint32_t)random_below(&seed, 1ULL << 32) & family->random), &seed);
        // The first processors have no atomic operations.
        cr_assert(checked > TRIES / 100 || strstr("atomic, ordered and swap", family->name), "%s: only %d ran",
                  family->name, checked);
    }
}
