#include "core/arch/registers.h"

#include <string.h>

enum { FIRST_KEPT_IN_DWARF = VECTOR_REGISTER_FIRST + KEPT_VECTOR_FIRST };

void registers_set_vectors(struct registers *registers, const uint8_t *vectors)
{
    registers->vectors = vectors;
    for (int i = 0; vectors && i < KEPT_VECTOR_COUNT; i++) {
        uint64_t low_half;
        memcpy(&low_half, vectors + (size_t)(KEPT_VECTOR_FIRST + i) * VECTOR_REGISTER_SIZE, sizeof low_half);
        register_set(registers, REGISTER_FIRST_KEPT_VECTOR + i, low_half);
    }
}

int register_from_dwarf(uint64_t dwarf_number)
{
    if (dwarf_number <= REGISTER_PC)
        return (int)dwarf_number;
    for (int i = 0; i < KEPT_VECTOR_COUNT; i++)
        if (dwarf_number == (uint64_t)FIRST_KEPT_IN_DWARF + (uint64_t)i)
            return REGISTER_FIRST_KEPT_VECTOR + i;
    return REGISTER_NONE;
}

int register_to_dwarf(int number)
{
    return number <= REGISTER_PC ? number : FIRST_KEPT_IN_DWARF + number - REGISTER_FIRST_KEPT_VECTOR;
}
