#include "core/arch/architecture.h"
#include "tests/support/harness.h"

#include <string.h>
#include <sys/syscall.h>

SUITE(x86_64);

enum { RAX = 0, RCX = 2, RBX = 3, RDI = 5, ADDRESS = 0x1000 };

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
