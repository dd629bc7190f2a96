#include "core/arch/architecture.h"

#include <elf.h>

const char *system_call_name(int64_t number)
{
    static const char names[][32] = {
#include "system_calls.inc" // made by the Makefile from the kernel's header
    };
    return (uint64_t)number < COUNT_OF(names) && names[number][0] ? names[number] : NULL;
}

const char *processor_name(unsigned elf_machine)
{
    static const char *const names[] = {
        [EM_X86_64] = "x86-64", [EM_AARCH64] = "aarch64", [EM_386] = "32-bit x86", [EM_ARM] = "32-bit Arm",
        [EM_PPC64] = "POWER",   [EM_S390] = "s390",       [EM_RISCV] = "RISC-V"};
    return elf_machine < COUNT_OF(names) ? names[elf_machine] : NULL;
}
