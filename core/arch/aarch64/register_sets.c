// From a signal frame to the notes that a core has of a thread.
#include "core/arch/aarch64/aarch64.h"

#include <elf.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>

// Words of an mcontext_t. A note has the vector registers' two control registers after them, and not before.
enum { FIRST_REGISTER = 1, FLOAT_CONTROL = 37, FIRST_VECTOR = 38 };
enum { VECTORS_SIZE = VECTOR_REGISTER_COUNT * VECTOR_REGISTER_SIZE };
// A signature lies between the address and the bit that marks the kernel's half.
enum { KERNEL_BIT = 55 };

static struct register_set set_copy(struct arena *arena, uint32_t type, const void *bytes, size_t size)
{
    return (struct register_set){type, size, arena_copy(arena, bytes, size)};
}

// The kernel's user_sve_header, in the form that has only the ordinary vectors after it.
struct short_sve_state {
    uint32_t size, size_max;
    uint16_t length, length_max, flags, reserved;
    uint8_t floats[FLOAT_STATE_SIZE];
};

void aarch64_context_register_sets(struct arena *arena, const struct signal_context *context,
                                   struct register_set sets[REGISTER_SETS_MAX])
{
    uint8_t floats[FLOAT_STATE_SIZE] = {0};
    memcpy(floats, context->words + FIRST_VECTOR, VECTORS_SIZE);
    memcpy(floats + VECTORS_SIZE, context->words + FLOAT_CONTROL, WORD_SIZE);
    sets[0] = set_copy(arena, NT_PRSTATUS, context->words + FIRST_REGISTER, USER_REGS_WORDS * sizeof *context->words);
    sets[1] = set_copy(arena, NT_FPREGSET, floats, sizeof floats);
    sets[2] = set_copy(arena, NT_ARM_TLS, &context->thread_pointer, sizeof context->thread_pointer);
    uint64_t ones = (1ULL << KERNEL_BIT) - 1, signature = ones ^ architecture.return_address_strip(ones);
    uint64_t masks[] = {signature, signature};
    struct register_set *next = sets + 3;
    if (getauxval(AT_HWCAP) & HWCAP_PACA)
        *next++ = set_copy(arena, NT_ARM_PAC_MASK, masks, sizeof masks);
    // Without this one, gdb 13 loops for ever at a signal frame that has SVE's record.
    if (getauxval(AT_HWCAP) & HWCAP_SVE) {
        uint16_t length = (uint16_t)(prctl(PR_SVE_GET_VL) & PR_SVE_VL_LEN_MASK);
        struct short_sve_state state = {sizeof state, sizeof state, length, .length_max = length};
        memcpy(state.floats, floats, sizeof floats);
        *next = set_copy(arena, NT_ARM_SVE, &state, sizeof state);
    }
}
