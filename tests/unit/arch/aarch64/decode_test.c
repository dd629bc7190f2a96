#include "core/arch/architecture.h"
#include "tests/support/harness.h"

#include <sys/syscall.h>

SUITE(aarch64);

enum { ADDRESS = 0x401000 };

static struct instructions parts_of(uint32_t word)
{
    struct instructions parts = {0};
    instructions_decode(test_arena(), (const uint8_t *)&word, sizeof word, ADDRESS, &parts);
    cr_assert_geq(parts.count, 1);
    return parts;
}

static const struct instruction *decoded(uint32_t word)
{
    return parts_of(word).items;
}

Test(aarch64, a_pair_with_a_moving_base_has_three_parts_that_fill_the_instruction)
{
    struct instructions parts = parts_of(0xa9be7bfd); // stp x29, x30, [sp, #-32]!
    cr_assert_eq(parts.count, 3);
    cr_assert(parts.items[0].operands[0].number == -32ULL && parts.items[0].operands[3].number == -24ULL);
    cr_assert_eq(parts.items[2].changed_registers, REGISTER_BIT(REGISTER_SP));
    cr_assert_eq(instructions_at(&parts, ADDRESS + 3), instruction_last_part(parts.items));
    cr_assert_eq(instruction_first_part(&parts.items[2]), parts.items);
}

Test(aarch64, relative_operands_become_absolute)
{
    cr_assert_eq(decoded(0xb0000000)->operands[1].number, ADDRESS + 0x1000); // adrp x0, the next page
    cr_assert_eq(instruction_jump_target(decoded(0x17ffffff)), ADDRESS - 4); // b
    const struct instruction *branch = decoded(0xb4000041);                  // cbz x1, two ahead
    cr_assert(instruction_jump_target(branch) == ADDRESS + 8 && branch->condition == CONDITION_EQUAL &&
              branch->operands[1].base == 1);
}

Test(aarch64, a_call_changes_all_but_the_saved_registers)
{
    uint64_t changed = decoded(0xd63f0020)->changed_registers; // blr x1
    cr_assert((changed & 1) && (changed >> REGISTER_LINK & 1) && !(changed >> 19 & 1) && !(changed >> REGISTER_SP & 1));
}

Test(aarch64, special_instructions_have_operations)
{
    cr_assert_eq(decoded(0xd4207d00)->operation, OPERATION_TRAP);       // brk #1000
    cr_assert_eq(decoded(0xd43e0000)->operation, OPERATION_BREAKPOINT); // brk #0xf000
    cr_assert_eq(decoded(0xd4000001)->operation, OPERATION_SYSTEM_CALL);
    cr_assert_eq(decoded(0xd503245f)->operation, OPERATION_NOTHING); // bti c
    cr_assert(decoded(0xd65f0bff)->operation == OPERATION_RETURN &&
              decoded(0xd65f0bff)->checks_return_address); // retaa
    cr_assert(decoded(0xd50323bf)->checks_return_address &&
              !decoded(0xd503233f)->checks_return_address);                             // autiasp, paciasp
    cr_assert(decoded(0xc85f7c20)->is_exclusive && !decoded(0xc8dffc20)->is_exclusive); // ldxr, ldar
    cr_assert(decoded(0xd53bd040)->operands[1].is_thread_local);
}

Test(aarch64, an_instruction_of_an_extension_has_a_name)
{
    const uint32_t atomic = 0xb8200020, scalable = 0xa400a020; // ldadd, ld1b
    const char *name = architecture.instruction_name(test_arena(), (const uint8_t *)&atomic, sizeof atomic);
    cr_assert(text_among(name, "ldadd") || text_equal(name, "0xb8200020 (an atomic operation)"), "%s", name);
    cr_assert_eq(decoded(scalable)->operands[1].base, 1);
}

Test(aarch64, a_tag_is_no_part_of_an_address)
{
    cr_assert_eq(address_untagged(0x2a00ffff00001000), 0xffff00001000);
    cr_assert(architecture.address_is_valid(0x2a00ffff00001000) && !architecture.address_is_valid(0x4141414141414141));
    cr_assert_eq(architecture.return_address_strip(0x003caaaa00001000), 0xaaaa00001000);
    cr_assert_str_eq(system_call_name(SYS_openat), "openat");
}
