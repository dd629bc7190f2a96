#include "core/arch/x86_64/x86_64.h"

#include <elf.h>
#include <string.h>

static bool relocation_is_import(uint64_t type)
{
    return type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT;
}

// A canonical address repeats its bit 47 in all those above.
static bool address_is_valid(uint64_t address)
{
    return address >> 47 == 0 || address >> 47 == 0x1ffff;
}

// The block ends at the thread pointer.
static uint64_t program_thread_block(uint64_t thread_pointer, uint64_t size, uint64_t alignment)
{
    alignment = alignment ? alignment : 1;
    return thread_pointer - (size + alignment - 1) / alignment * alignment;
}

static long double wide_float_read(const uint8_t *bytes, bool is_quadruple)
{
    union {
        __float128 quadruple;
        long double extended;
    } number;
    memcpy(&number, bytes, sizeof number);
    return is_quadruple ? (long double)number.quadruple : number.extended;
}

static uint64_t return_address_strip(uint64_t address)
{
    return address;
}

static bool note_vectors_read(uint32_t type, const uint8_t *note, size_t size,
                              uint8_t vectors[VECTOR_REGISTER_COUNT * VECTOR_REGISTER_SIZE])
{
    return type == NT_FPREGSET && size >= FLOAT_STATE_SIZE &&
           memcpy(vectors, note + FLOAT_STATE_VECTORS, (size_t)VECTOR_REGISTER_COUNT * VECTOR_REGISTER_SIZE);
}

static bool code_is_signal_return(const uint8_t code[SIGNAL_RETURN_SIZE])
{
    return memcmp(code, "\x48\xc7\xc0\x0f\x00\x00\x00\x0f\x05", SIGNAL_RETURN_SIZE) == 0; // mov $15, %rax; syscall
}

const struct architecture architecture = {
    .name = "x86-64",
    .elf_machine = EM_X86_64,
    .library_folder = "/usr/lib/x86_64-linux-gnu",
    .argument_registers = {5, 4, 1, 2, 8, 9},
    .variadic_area_member = "reg_save_area",
    .relocation_is_import = relocation_is_import,
    .address_is_valid = address_is_valid,
    .return_address_strip = return_address_strip,
    .program_thread_block = program_thread_block,
    .wide_float_read = wide_float_read,
    .registers_from_mcontext = x86_64_registers_from_mcontext,
    .mcontext_page_fault = x86_64_mcontext_page_fault,
    .mcontext_last_trap = x86_64_mcontext_last_trap,
    .registers_from_user_regs = x86_64_registers_from_user_regs,
    .note_vectors_read = note_vectors_read,
    .scalable_vectors_note = 0,
    .thread_pointer_note = 0,
    .register_set_types = {NT_PRSTATUS, NT_FPREGSET, NT_X86_XSTATE},
    .context_register_sets = x86_64_context_register_sets,
    .user_regs_restart_call = x86_64_user_regs_restart_call,
    .user_regs_finished_call = x86_64_user_regs_finished_call,
    .user_regs_redo_call = x86_64_user_regs_redo_call,
    .watchpoints_set = x86_64_watchpoints_set,
    .watchpoints_hit = x86_64_watchpoints_hit,
    .instruction_decode = x86_64_instruction_decode,
    .instruction_name = x86_64_instruction_name,
    .instruction_extension = x86_64_instruction_extension,
    .model_has_extension = x86_64_model_has_extension,
    .code_ends_with_call = x86_64_code_ends_with_call,
    .fixed_call_decode = x86_64_fixed_call_decode,
    .code_is_signal_return = code_is_signal_return,
};
