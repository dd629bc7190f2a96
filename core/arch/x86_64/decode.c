// From Capstone's instructions to ours. Its account of what an operand undergoes has gaps, so that is decided here.
#include "core/arch/x86_64/x86_64.h"
#include "core/base/text.h"

#include <capstone.h>

enum { RAX, RDX, RCX, RBX, RSI, RDI, R8 = 8, R11 = 11 };
enum { ALIGNED_SIZE_MIN = 16, EVEX_PREFIX = 0x62 };

static int register_number(unsigned name)
{
    static const x86_reg parts[R8][5] = {
        {X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL, X86_REG_AH},
        {X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL, X86_REG_DH},
        {X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL, X86_REG_CH},
        {X86_REG_RBX, X86_REG_EBX, X86_REG_BX, X86_REG_BL, X86_REG_BH},
        {X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL},
        {X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL},
        {X86_REG_RBP, X86_REG_EBP, X86_REG_BP, X86_REG_BPL},
        {X86_REG_RSP, X86_REG_ESP, X86_REG_SP, X86_REG_SPL},
    };
    static const x86_reg numbered[] = {X86_REG_R8, X86_REG_R8D, X86_REG_R8W, X86_REG_R8B};
    if (name == X86_REG_INVALID)
        return REGISTER_NONE;
    for (size_t size = 0; size < COUNT_OF(numbered); size++)
        if (name - numbered[size] < R8)
            return R8 + (int)(name - numbered[size]);
    for (size_t size = 0; size < COUNT_OF(parts[0]); size++)
        for (int number = 0; number < R8; number++)
            if (parts[number][size] == name)
                return number;
    return REGISTER_NONE;
}

static uint32_t vector_bit(unsigned name)
{
    static const x86_reg firsts[] = {X86_REG_XMM0, X86_REG_YMM0, X86_REG_ZMM0};
    for (size_t size = 0; size < COUNT_OF(firsts); size++)
        if (name - firsts[size] < 32)
            return 1U << (name - firsts[size]);
    return 0;
}

static struct operand operand_of(const cs_x86_op *decoded, uint64_t next_address)
{
    struct operand operand = {.base = REGISTER_NONE, .index = REGISTER_NONE, .size = decoded->size};
    if (decoded->type == X86_OP_REG) {
        bool is_high_byte = decoded->reg == X86_REG_AH || decoded->reg == X86_REG_BH || decoded->reg == X86_REG_CH ||
                            decoded->reg == X86_REG_DH;
        operand.base = register_number(decoded->reg);
        operand.type = operand.base == REGISTER_NONE || is_high_byte ? OPERAND_OTHER : OPERAND_REGISTER;
    } else if (decoded->type == X86_OP_MEM && !vector_bit(decoded->mem.index)) {
        operand.type = OPERAND_MEMORY;
        operand.base = register_number(decoded->mem.base);
        operand.index = register_number(decoded->mem.index);
        operand.scale = operand.index == REGISTER_NONE ? 0 : (uint64_t)decoded->mem.scale;
        operand.number = (uint64_t)decoded->mem.disp + (decoded->mem.base == X86_REG_RIP ? next_address : 0);
        operand.is_thread_local = decoded->mem.segment == X86_REG_FS || decoded->mem.segment == X86_REG_GS;
    } else if (decoded->type == X86_OP_IMM) {
        operand.type = OPERAND_CONSTANT;
        operand.number = (uint64_t)decoded->imm;
    }
    return operand;
}

static struct operand constant_operand(uint64_t number)
{
    return (struct operand){OPERAND_CONSTANT, REGISTER_NONE, REGISTER_NONE, .size = WORD_SIZE, .number = number};
}

static struct operand register_operand(int number, unsigned size)
{
    return (struct operand){OPERAND_REGISTER, number, REGISTER_NONE, .size = size};
}

static enum operation plain_operation(unsigned id)
{
    static const uint8_t operations[X86_INS_ENDING] = {
        [X86_INS_MOV] = OPERATION_MOVE,
        [X86_INS_MOVABS] = OPERATION_MOVE,
        [X86_INS_MOVZX] = OPERATION_MOVE,
        [X86_INS_MOVSX] = OPERATION_MOVE_SIGNED,
        [X86_INS_MOVSXD] = OPERATION_MOVE_SIGNED,
        [X86_INS_LEA] = OPERATION_ADDRESS,
        [X86_INS_ADD] = OPERATION_ADD,
        [X86_INS_SUB] = OPERATION_SUBTRACT,
        [X86_INS_SHL] = OPERATION_SHIFT_LEFT,
        [X86_INS_DIV] = OPERATION_DIVIDE,
        [X86_INS_IDIV] = OPERATION_DIVIDE_SIGNED,
        [X86_INS_CMP] = OPERATION_COMPARE,
        [X86_INS_TEST] = OPERATION_TEST,
        [X86_INS_PUSH] = OPERATION_PUSH,
        [X86_INS_POP] = OPERATION_POP,
        [X86_INS_LEAVE] = OPERATION_LEAVE,
        [X86_INS_CALL] = OPERATION_CALL,
        [X86_INS_JMP] = OPERATION_JUMP,
        [X86_INS_RET] = OPERATION_RETURN,
        [X86_INS_NOP] = OPERATION_NOTHING,
        [X86_INS_ENDBR64] = OPERATION_NOTHING,
        [X86_INS_UD0] = OPERATION_TRAP,
        [X86_INS_UD2] = OPERATION_TRAP,
        [X86_INS_INT3] = OPERATION_BREAKPOINT,
        [X86_INS_SYSCALL] = OPERATION_SYSTEM_CALL,
        [X86_INS_HLT] = OPERATION_STOP,
    };
    return id < COUNT_OF(operations) ? operations[id] : OPERATION_OTHER;
}

// By the end of a mnemonic, as in "jne" and "cmovne".
static enum condition condition_named(const char *suffix)
{
    static const char *const suffixes[] = {
        [CONDITION_EQUAL] = "e",           [CONDITION_UNEQUAL] = "ne", [CONDITION_LESS] = "l",
        [CONDITION_LESS_OR_EQUAL] = "le",  [CONDITION_GREATER] = "g",  [CONDITION_GREATER_OR_EQUAL] = "ge",
        [CONDITION_BELOW] = "b",           [CONDITION_ABOVE] = "a",    [CONDITION_BELOW_OR_EQUAL] = "be",
        [CONDITION_ABOVE_OR_EQUAL] = "ae", [CONDITION_NEGATIVE] = "s", [CONDITION_NOT_NEGATIVE] = "ns"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (suffixes[i] && text_equal(suffix, suffixes[i]))
            return (enum condition)i;
    return CONDITION_OTHER;
}

static void operation_set(struct instruction *instruction, enum operation operation, struct operand second)
{
    instruction->operation = operation;
    instruction->operands[1] = second;
}

// Some instructions are shorthand for one of our operations.
static void shorthand_expand(const cs_insn *decoded, struct instruction *instruction)
{
    struct operand *operands = instruction->operands;
    bool is_on_itself = operands[0].type == OPERAND_REGISTER && operands[1].type == OPERAND_REGISTER &&
                        operands[0].base == operands[1].base;
    if ((decoded->id == X86_INS_XOR || decoded->id == X86_INS_SUB) && is_on_itself) {
        operation_set(instruction, OPERATION_MOVE, constant_operand(0));
        instruction->is_clearing = true;
    } else if (decoded->id == X86_INS_INC || decoded->id == X86_INS_DEC) {
        operation_set(instruction, decoded->id == X86_INS_INC ? OPERATION_ADD : OPERATION_SUBTRACT,
                      constant_operand(1));
    } else if (decoded->id == X86_INS_NEG) {
        operation_set(instruction, OPERATION_MULTIPLY, operands[0]);
        operands[2] = constant_operand(UINT64_MAX);
    } else if (decoded->id == X86_INS_IMUL && decoded->detail->x86.op_count > 1) {
        instruction->operation = OPERATION_MULTIPLY;
        operands[2] = decoded->detail->x86.op_count > 2 ? operands[2] : operands[0];
    } else if (decoded->id == X86_INS_CDQE || decoded->id == X86_INS_CWDE) {
        operands[0] = register_operand(RAX, decoded->id == X86_INS_CDQE ? WORD_SIZE : WORD_SIZE / 2);
        operation_set(instruction, OPERATION_MOVE_SIGNED, register_operand(RAX, operands[0].size / 2));
    }
}

static void operation_find(const cs_insn *decoded, struct instruction *instruction)
{
    const char *name = instruction->mnemonic;
    instruction->operation = plain_operation(decoded->id);
    if (instruction->operation != OPERATION_OTHER && decoded->id != X86_INS_SUB)
        return;
    if (text_starts(name, "j") || text_starts(name, "loop") || decoded->id == X86_INS_XBEGIN) {
        instruction->operation = OPERATION_BRANCH;
        instruction->condition = condition_named(text_after(name, "j"));
    } else if (text_starts(name, "cmov")) {
        instruction->operation = OPERATION_SELECT;
        instruction->condition = condition_named(text_after(name, "cmov"));
        instruction->operands[2] = instruction->operands[0];
    } else if (text_among(name, "ud1 ud2b")) { // Capstone 4 has the old name
        instruction->operation = OPERATION_TRAP;
    } else {
        shorthand_expand(decoded, instruction);
    }
}

static bool only_reads_first_operand(const struct instruction *instruction)
{
    static const unsigned readers = 1U << OPERATION_NOTHING | 1U << OPERATION_DIVIDE | 1U << OPERATION_DIVIDE_SIGNED |
                                    1U << OPERATION_COMPARE | 1U << OPERATION_TEST | 1U << OPERATION_PUSH |
                                    1U << OPERATION_CALL | 1U << OPERATION_JUMP | 1U << OPERATION_BRANCH |
                                    1U << OPERATION_RETURN | 1U << OPERATION_TRAP;
    const char *name = instruction->mnemonic + (instruction->mnemonic[0] == 'v');
    if (instruction->operation != OPERATION_OTHER)
        return readers >> instruction->operation & 1;
    bool is_float_store = text_starts(name, "fst") || text_starts(name, "fist") || text_starts(name, "fn") ||
                          text_starts(name, "fxsave") || text_equal(name, "fbstp");
    if (instruction->mnemonic[0] == 'f')
        return !is_float_store;
    return text_starts(name, "prefetch") || text_starts(name, "xrstor") ||
           text_among(name, "mul imul bt comiss comisd ucomiss ucomisd ptest testps testpd ldmxcsr cmpsb cmpsw cmpsq "
                            "scasb scasw scasd scasq pcmpestri pcmpistri clflush");
}

// Those that Capstone 4 does not list.
static uint64_t unlisted_changes(const struct instruction *instruction)
{
    const char *name = instruction->mnemonic;
    if (instruction->operation == OPERATION_CALL)
        return REGISTERS_GENERAL & ~(REGISTERS_CALLEE_SAVED | 1 << REGISTER_SP);
    if (instruction->operation == OPERATION_SYSTEM_CALL)
        return 1 << RAX | 1 << RCX | 1 << R11;
    if (instruction->operation != OPERATION_OTHER)
        return 0;
    if (text_among(name, "cmpxchg xlatb"))
        return 1 << RAX;
    return text_equal(name, "enter") ? 1 << REGISTER_SP | 1 << REGISTER_FP : 0;
}

static void register_change_add(struct instruction *instruction, unsigned name)
{
    if (register_number(name) != REGISTER_NONE)
        instruction->changed_registers |= 1U << register_number(name);
    instruction->changed_vectors |= vector_bit(name);
}

static void changes_find(const cs_insn *decoded, struct instruction *instruction)
{
    const cs_detail *detail = decoded->detail;
    const char *name = instruction->mnemonic;
    bool is_other = instruction->operation == OPERATION_OTHER;
    instruction->operands[0].is_written = !only_reads_first_operand(instruction);
    instruction->operands[1].is_written = is_other && text_among(name, "xchg xadd mulx");
    for (int i = 0; i < 2; i++) {
        const struct operand *operand = &instruction->operands[i];
        if (operand->is_written && operand->type == OPERAND_REGISTER)
            instruction->changed_registers |= 1U << operand->base;
        else if (operand->is_written && i < detail->x86.op_count && detail->x86.operands[i].type == X86_OP_REG)
            register_change_add(instruction, detail->x86.operands[i].reg);
    }
    for (int i = 0; i < detail->regs_write_count && instruction->operation != OPERATION_CALL; i++)
        register_change_add(instruction, detail->regs_write[i]);
    if (decoded->id == X86_INS_CDQ || decoded->id == X86_INS_CQO)
        instruction->changed_registers = 1 << RDX;
    instruction->changed_registers |= unlisted_changes(instruction);
    if (is_other && (text_contains(name, "xrstor") || text_contains(name, "gather") || text_ends(name, "strm") ||
                     text_equal(name, "vzeroall")))
        instruction->changed_vectors = UINT32_MAX;
}

// Old vector instructions need it unless they say otherwise, and new ones only if they say so.
static bool needs_alignment(const struct instruction *instruction)
{
    const char *name = instruction->mnemonic;
    if (instruction->operands[0].size < ALIGNED_SIZE_MIN && instruction->operands[1].size < ALIGNED_SIZE_MIN)
        return false;
    if (name[0] == 'f')
        return text_starts(name, "fx");
    if (name[0] == 'v')
        return text_starts(name, "vmova") || text_starts(name, "vmovdqa") || text_starts(name, "vmovnt");
    return !text_among(name, "movups movupd movdqu lddqu pcmpestri pcmpestrm pcmpistri pcmpistrm");
}

struct decoder {
    csh handle;
    cs_insn *decoded;
};

static const struct decoder *decoder_get(void)
{
    static struct decoder decoder;
    if (!decoder.handle && cs_open(CS_ARCH_X86, CS_MODE_64, &decoder.handle) == CS_ERR_OK) {
        cs_option(decoder.handle, CS_OPT_DETAIL, CS_OPT_ON);
        decoder.decoded = cs_malloc(decoder.handle);
    }
    return &decoder;
}

bool x86_64_instruction_decode(const uint8_t *code, size_t size, uint64_t address, struct instruction *instruction)
{
    const struct decoder *decoder = decoder_get();
    const cs_insn *decoded = decoder->decoded;
    uint64_t next_address = address;
    if (!decoded || !size)
        return false;
    bool is_avx512 = x86_64_avx512_decode(code, size, address, instruction);
    if (!cs_disasm_iter(decoder->handle, &code, &size, &next_address, decoder->decoded))
        return is_avx512;
    const char *name = cs_insn_name(decoder->handle, decoded->id);
    if (is_avx512) {
        instruction->mnemonic = name ? name : instruction->mnemonic;
        return true;
    }
    *instruction = (struct instruction){.address = address, .size = decoded->size, .mnemonic = name ? name : ""};
    for (int i = 0; i < decoded->detail->x86.op_count && i < OPERANDS_MAX && decoded->id != X86_INS_NOP; i++)
        instruction->operands[i] = operand_of(&decoded->detail->x86.operands[i], next_address);
    operation_find(decoded, instruction);
    changes_find(decoded, instruction);
    instruction->needs_alignment = needs_alignment(instruction);
    instruction->is_synchronising = decoded->id == X86_INS_XCHG;
    instruction->is_atomic_update = text_starts(instruction->mnemonic, "cmpxchg") ||
                                    (text_starts(decoded->mnemonic, "lock") && decoded->id != X86_INS_XCHG);
    instruction->repeats = text_starts(decoded->mnemonic, "rep"); // only this has the prefix
    return true;
}

const char *x86_64_instruction_name(struct arena *arena, const uint8_t *code, size_t size)
{
    (void)arena;
    struct instruction instruction;
    return x86_64_instruction_decode(code, size, 0, &instruction) ? instruction.mnemonic : NULL;
}

const char *x86_64_instruction_extension(const uint8_t *code, size_t size)
{
    static const struct {
        unsigned group;
        const char *name;
    } extensions[] = {
        {X86_GRP_FMA4, "FMA4"},    {X86_GRP_XOP, "XOP"},       {X86_GRP_TBM, "TBM"},    {X86_GRP_SSE4A, "SSE4A"},
        {X86_GRP_3DNOW, "3DNow!"}, {X86_GRP_SHA, "SHA"},       {X86_GRP_ADX, "ADX"},    {X86_GRP_RTM, "RTM"},
        {X86_GRP_AES, "AES"},      {X86_GRP_PCLMUL, "PCLMUL"}, {X86_GRP_FMA, "FMA"},    {X86_GRP_F16C, "F16C"},
        {X86_GRP_BMI2, "BMI2"},    {X86_GRP_BMI, "BMI"},       {X86_GRP_AVX2, "AVX2"},  {X86_GRP_AVX, "AVX"},
        {X86_GRP_SSE42, "SSE4.2"}, {X86_GRP_SSE41, "SSE4.1"},  {X86_GRP_SSSE3, "SSSE3"}};
    const struct decoder *decoder = decoder_get();
    struct instruction instruction;
    uint64_t address = 0;
    if (x86_64_avx512_decode(code, size, 0, &instruction))
        return *code == EVEX_PREFIX ? "AVX-512" : NULL;
    if (!decoder->decoded || !cs_disasm_iter(decoder->handle, &code, &size, &address, decoder->decoded))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (cs_insn_group(decoder->handle, decoder->decoded, extensions[i].group))
            return extensions[i].name;
    return NULL;
}

static bool call_of_size_decode(const uint8_t code[CALL_SIZE_MAX], unsigned size, uint64_t return_address,
                                struct instruction *call)
{
    return x86_64_instruction_decode(code + CALL_SIZE_MAX - size, size, return_address - size, call) &&
           call->size == size && call->operation == OPERATION_CALL;
}

bool x86_64_code_ends_with_call(const uint8_t code[CALL_SIZE_MAX])
{
    struct instruction call;
    for (unsigned size = 1; size <= CALL_SIZE_MAX; size++)
        if (call_of_size_decode(code, size, 0, &call))
            return true;
    return false;
}

bool x86_64_fixed_call_decode(const uint8_t code[CALL_SIZE_MAX], uint64_t return_address, struct instruction *call)
{
    enum { DIRECT_SIZE = 5, THROUGH_SLOT_SIZE = 6 };
    for (unsigned size = DIRECT_SIZE; size <= THROUGH_SLOT_SIZE; size++)
        if (call_of_size_decode(code, size, return_address, call) && call->operands[0].base == REGISTER_NONE &&
            call->operands[0].index == REGISTER_NONE)
            return true;
    return false;
}
