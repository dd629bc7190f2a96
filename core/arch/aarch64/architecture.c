#include "core/arch/aarch64/aarch64.h"

#include <elf.h>
#include <string.h>

enum { ADDRESS_BITS = 48, ADDRESS_BITS_MAX = 52, THREAD_CONTROL_BLOCK_SIZE = 16 };

static bool relocation_is_import(uint64_t type)
{
    return type == R_AARCH64_JUMP_SLOT || type == R_AARCH64_GLOB_DAT;
}

// Below its tag, an address has all its high bits clear, or for the kernel all set.
static bool address_is_valid(uint64_t address)
{
    uint64_t high_bits = address << 8 >> (8 + ADDRESS_BITS_MAX);
    return high_bits == 0 || high_bits == 0xf;
}

// The instruction knows this kernel's address size. The mask serves for a core from a machine that has keys.
static uint64_t return_address_strip(uint64_t address)
{
    register uint64_t link __asm__("x30") = address;
    __asm__("hint #7" : "+r"(link)); // xpaclri
    return link & ((1ULL << ADDRESS_BITS) - 1);
}

// The block follows the control block that the thread pointer points at.
static uint64_t program_thread_block(uint64_t thread_pointer, uint64_t size, uint64_t alignment)
{
    (void)size;
    return thread_pointer + (alignment > THREAD_CONTROL_BLOCK_SIZE ? alignment : THREAD_CONTROL_BLOCK_SIZE);
}

static long double wide_float_read(const uint8_t *bytes, bool is_quadruple)
{
    (void)is_quadruple; // a long double is one
    long double number;
    memcpy(&number, bytes, sizeof number);
    return number;
}

// On a processor with SVE, gdb writes only that note. Each vector register is the start of a longer one.
static bool note_vectors_read(uint32_t type, const uint8_t *note, size_t size,
                              uint8_t vectors[VECTOR_REGISTER_COUNT * VECTOR_REGISTER_SIZE])
{
    enum { HEADER_SIZE = 16, LENGTH_OFFSET = 8 };
    uint16_t length = VECTOR_REGISTER_SIZE;
    size_t start = type == NT_ARM_SVE ? HEADER_SIZE : 0;
    if ((type != NT_FPREGSET && type != NT_ARM_SVE) || size < start + FLOAT_STATE_SIZE)
        return false;
    if (type == NT_ARM_SVE && size > start + FLOAT_STATE_SIZE)
        memcpy(&length, note + LENGTH_OFFSET, sizeof length);
    if (length < VECTOR_REGISTER_SIZE || size < start + (size_t)length * VECTOR_REGISTER_COUNT)
        return false;
    for (size_t i = 0; i < VECTOR_REGISTER_COUNT; i++)
        memcpy(vectors + i * VECTOR_REGISTER_SIZE, note + start + i * length, VECTOR_REGISTER_SIZE);
    return true;
}

static bool code_is_signal_return(const uint8_t code[SIGNAL_RETURN_SIZE])
{
    return memcmp(code, "\x68\x11\x80\xd2\x01\x00\x00\xd4", SIGNAL_RETURN_SIZE) == 0; // mov x8, #139; svc #0
}

bool wide_vectors_are_usable(void)
{
    return false;
}

const struct architecture architecture = {
    .name = "aarch64",
    .elf_machine = EM_AARCH64,
    .library_folder = "/usr/lib/aarch64-linux-gnu",
    .argument_registers = {0, 1, 2, 3, 4, 5, 6, 7},
    .variadic_area_member = "__gr_top",
    .variadic_area_offset = ARGUMENT_REGISTER_COUNT * WORD_SIZE,
    .relocation_is_import = relocation_is_import,
    .address_is_valid = address_is_valid,
    .return_address_strip = return_address_strip,
    .program_thread_block = program_thread_block,
    .wide_float_read = wide_float_read,
    .registers_from_mcontext = aarch64_registers_from_mcontext,
    .mcontext_page_fault = aarch64_mcontext_page_fault,
    .mcontext_last_trap = aarch64_mcontext_last_trap,
    .registers_from_user_regs = aarch64_registers_from_user_regs,
    .note_vectors_read = note_vectors_read,
    .scalable_vectors_note = NT_ARM_SVE,
    .thread_pointer_note = NT_ARM_TLS,
    .register_set_types = {NT_PRSTATUS, NT_FPREGSET, NT_ARM_TLS, NT_ARM_PAC_MASK, NT_ARM_SVE},
    .context_register_sets = aarch64_context_register_sets,
    .user_regs_restart_call = aarch64_user_regs_restart_call,
    .watchpoints_set = aarch64_watchpoints_set,
    .watchpoints_hit = aarch64_watchpoints_hit,
    .instruction_decode = aarch64_instruction_decode,
    .instruction_name = aarch64_instruction_name,
    .code_ends_with_call = aarch64_code_ends_with_call,
    .fixed_call_decode = aarch64_fixed_call_decode,
    .code_is_signal_return = code_is_signal_return,
};
