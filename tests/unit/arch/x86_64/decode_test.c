#include "core/arch/x86_64/x86_64.h"
#include "tests/support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

SUITE(x86_64);

enum { RAX = 0, RDX = 1, RCX = 2, RBX = 3, RDI = 5, ADDRESS = 0x1000 };

#define DECODED(bytes) decoded((const uint8_t *)(bytes), sizeof(bytes) - 1)

static struct instruction decoded(const uint8_t *code, size_t size)
{
    struct instruction instruction;
    cr_assert(architecture.instruction_decode(code, size, ADDRESS, &instruction));
    cr_assert_eq(instruction.size, size);
    return instruction;
}

Test(x86_64, a_load_gives_its_address_and_what_it_changes)
{
    struct instruction load = DECODED("\x8b\x44\x8f\x18"); // mov 0x18(%rdi,%rcx,4), %eax
    struct registers registers = {0};
    uint64_t address;
    cr_assert(load.operation == OPERATION_MOVE && !load.operands[1].is_written && load.operands[1].size == 4);
    cr_assert_eq(load.changed_registers, 1 << RAX);
    register_set(&registers, RDI, 0x5000);
    cr_assert_not(operand_address(&load.operands[1], &registers, &address));
    register_set(&registers, RCX, 3);
    cr_assert(operand_address(&load.operands[1], &registers, &address) && address == 0x5024);
}

Test(x86_64, relative_operands_become_absolute)
{
    cr_assert_eq(DECODED("\x48\x8d\x05\x10\x00\x00\x00").operands[1].number,
                 ADDRESS + 7 + 0x10);              // lea 0x10(%rip), %rax
    struct instruction loop = DECODED("\x75\xfe"); // jne to itself
    cr_assert(instruction_jump_target(&loop) == ADDRESS && instruction_falls_through(&loop));
}

Test(x86_64, a_call_changes_all_but_the_saved_registers)
{
    uint64_t changed = DECODED("\xff\xd0").changed_registers;
    cr_assert((changed >> RAX & 1) && (changed >> RDI & 1) && !(changed >> RBX & 1) && !(changed >> REGISTER_SP & 1));
}

Test(x86_64, vector_registers_that_are_written_are_known)
{
    cr_assert_eq(DECODED("\xf2\x0f\x58\xd9").changed_vectors, 1 << 3); // addsd %xmm1, %xmm3
    cr_assert_eq(DECODED("\x0f\x11\x07").changed_vectors, 0);          // movups %xmm0, (%rdi)
    cr_assert_eq(DECODED("\xc5\xfc\x77").changed_vectors, UINT32_MAX); // vzeroall
}

Test(x86_64, the_avx512_instructions_of_string_functions_are_known)
{
    struct instruction compare = DECODED("\x62\xf3\x7d\x20\x3f\x44\x8f\x02\x00"); // vpcmpeqb 0x40(%rdi,%rcx,4), ...
    const struct operand *read = &compare.operands[1];
    while (read->type != OPERAND_MEMORY && read < compare.operands + OPERANDS_MAX - 1)
        read++;
    cr_assert(read->base == RDI && read->index == RCX && read->scale == 4 && read->number == 0x40 && read->size == 32);
    cr_assert(!read->is_written && !compare.changed_registers);
    cr_assert_eq(DECODED("\xc5\xfb\x93\xc8").changed_registers, 1 << RCX);          // kmovd %k0, %ecx
    cr_assert_eq(DECODED("\xc4\xe1\xf9\x98\xc1").changed_registers, 0);             // kortestd %k1, %k0
    cr_assert_eq(DECODED("\x62\xa3\x6d\x20\x25\xe1\xde").changed_vectors, 1 << 20); // vpternlogd ..., %ymm20
    struct instruction cut;
    cr_assert_not(architecture.instruction_decode((const uint8_t *)"\x62\xf3\x7d\x20\x3f\x07", 6, ADDRESS, &cut));
}

enum { SLOT = 32, MODRM_AT = 5, EVEX_FORMS = 6 * 256 * 4 * 2 * 3 * 2 };

// With [rbx + one unit] or with register 3, and with register 2 as the other operand.
static void evex_form_write(unsigned number, uint8_t code[SLOT])
{
    unsigned has_memory = number % 2, length = number / 2 % 3, wide = number / 6 % 2, implied = number / 12 % 4;
    unsigned opcode = number / 48 % 256, map = 1 + number / 48 / 256;
    memset(code, 0x90, SLOT);
    const uint8_t form[] = {0x62,
                            (uint8_t)(0xf0 | map),
                            (uint8_t)(wide << 7 | 0x7c | implied),
                            (uint8_t)(length << 5 | 8),
                            (uint8_t)opcode,
                            has_memory ? 0x53 : 0xd3,
                            1};
    memcpy(code, form, sizeof form - !has_memory);
}

// binutils 2.35 lets these pass: memory where only a register may be, a gather with no index, and half a width.
static bool is_invalid_after_all(const uint8_t *code, const char *text)
{
    bool has_lost_memory = code[MODRM_AT] >> 6 != 3 && !strchr(text, '[');
    bool is_too_short = (strstr(text, "32x8") || strstr(text, "64x4")) && strstr(text, "XMMWORD");
    return has_lost_memory || is_too_short || strstr(text, "gather") || strstr(text, "scatter");
}

// APX gives this prefix to instructions on the general registers, which must not pass for vectors'.
static bool is_of_apx(const uint8_t *code, const char *text)
{
    const char *name = text + strspn(text, "\t");
    return (code[1] & 7) == 4 || (text_starts(name, "{evex} ") && !text_starts(name, "{evex} v")) ||
           strstr(name, "tile") == name + 2;
}

// Returns whether it is an instruction to objdump, whose line this is.
static bool evex_form_check(const uint8_t *forms, const char *line)
{
    char *rest;
    size_t start = strtoul(line, &rest, 16);
    const char *bytes = strchr(rest, '\t'), *text = bytes ? strchr(bytes + 1, '\t') : NULL;
    if (!text || start % SLOT || strstr(text, "bad"))
        return false;
    unsigned size = 0;
    for (const char *at = bytes + 1; at < text && *at != ' '; at += 3)
        size++;
    const char *memory = strstr(text, "[rbx+"), *comma = strchr(text, ',');
    bool is_store = memory && comma && memory < comma;
    if (is_invalid_after_all(forms + start, text))
        return false;
    struct instruction ours;
    if (is_of_apx(forms + start, text)) {
        cr_assert_not(x86_64_avx512_decode(forms + start, SLOT, ADDRESS, &ours), "%s", line);
        return false;
    }
    uint64_t changed = strstr(text, " edx,") || strstr(text, " rdx,")   ? 1 << RDX
                       : strstr(text, " ebx,") || strstr(text, " rbx,") ? 1 << RBX
                                                                        : 0;
    bool agrees = architecture.instruction_decode(forms + start, SLOT, ADDRESS, &ours) && ours.size == size &&
                  ours.changed_registers == changed;
    const struct operand *operand = &ours.operands[!is_store];
    if (memory)
        agrees &= operand->type == OPERAND_MEMORY && operand->base == RBX && operand->is_written == is_store &&
                  operand->number == strtoul(memory + strlen("[rbx+"), NULL, 16);
    if (!agrees)
        cr_assert_fail("%s", line);
    return true;
}

Test(x86_64, every_avx512_instruction_decodes_as_objdump_has_it)
{
    uint8_t *forms = arena_alloc(test_arena(), (size_t)EVEX_FORMS * SLOT);
    for (unsigned number = 0; number < EVEX_FORMS; number++)
        evex_form_write(number, forms + (size_t)number * SLOT);
    FILE *file = fopen("forms", "w");
    cr_assert(file && fwrite(forms, SLOT, EVEX_FORMS, file) == EVEX_FORMS && !fclose(file));
    struct strings lines = strings_split(
        test_arena(),
        must("objdump -D -bbinary -mi386:x86-64 -Mintel --insn-width=16 forms | grep -E '^ *[0-9a-f]*0:.62 '"), '\n');
    size_t checked = 0;
    FOR_EACH (line, &lines)
        checked += evex_form_check(forms, *line);
    cr_assert_gt(checked, 3000);
}

Test(x86_64, special_instructions_have_operations)
{
    cr_assert_eq(DECODED("\x0f\x0b").operation, OPERATION_TRAP);
    cr_assert_eq(DECODED("\xcc").operation, OPERATION_BREAKPOINT);
    cr_assert_eq(DECODED("\x0f\x05").operation, OPERATION_SYSTEM_CALL);
    cr_assert(DECODED("\x0f\x28\x07").needs_alignment && !DECODED("\x48\x8b\x07").needs_alignment); // movaps, mov
}

Test(x86_64, calls_are_recognised_from_their_end)
{
    const uint8_t *direct = (const uint8_t *)"\x90\x90\xe8\x20\x00\x00\x00",
                  *indirect = (const uint8_t *)"\x90\x90\x90\x90\xff\x50\x08";
    struct instruction call;
    cr_assert(architecture.code_ends_with_call(direct) && architecture.code_ends_with_call(indirect));
    cr_assert_not(architecture.code_ends_with_call((const uint8_t *)"\xe8\x20\x00\x00\x00\x90\x90"));
    cr_assert(architecture.fixed_call_decode(direct, ADDRESS, &call) && call.operands[0].number == ADDRESS + 0x20);
    cr_assert_not(architecture.fixed_call_decode(indirect, ADDRESS, &call));
}

Test(x86_64, any_bytes_decode_into_adjoining_instructions)
{
    uint64_t seed = 1, total = 0;
    for (int round = 0; round < 2000; round++) {
        SCOPED_ARENA(arena);
        uint8_t *code = arena_alloc(arena, 40);
        for (size_t i = 0; i < 40; i++)
            code[i] = (uint8_t)random_below(&seed, 256);
        struct instructions instructions = {0};
        instructions_decode(arena, code, 40, ADDRESS, &instructions);
        uint64_t next = ADDRESS;
        FOR_EACH (instruction, &instructions) {
            if (instruction->address != next ||
                instructions_at(&instructions, next + instruction->size - 1) != instruction)
                cr_assert_fail("round %d", round);
            next += instruction->size;
        }
        total += instructions.count;
        if (next > ADDRESS + 40 || instructions_at(&instructions, next))
            cr_assert_fail("round %d runs past its end", round);
    }
    cr_assert_gt(total, 2000);
}

Test(x86_64, addresses_numbers_and_names)
{
    cr_assert(architecture.address_is_valid(0x7fffffffffff) && architecture.address_is_valid(UINT64_MAX));
    cr_assert_not(architecture.address_is_valid(0x800000000000));
    cr_assert(number_sign_extend(0x80, 1) == -128 && number_truncate(0x1ff, 1) == 0xff);
    cr_assert_str_eq(system_call_name(SYS_futex), "futex");
    cr_assert(!system_call_name(-1) && !system_call_name(1 << 20));
    cr_assert_eq(architecture.program_thread_block(0x1000, 20, 16), 0x1000 - 32);
}
