#include "preload/arch/processor.h"

#include <string.h>

enum { FUNCTION_ALIGNMENT = 16, RETURN = 0xc3 };

static bool is_padding(uint8_t byte)
{
    static const uint8_t padding[] = {0x00, 0xcc, 0x90, 0x66, 0x2e, 0x0f, 0x1f, 0x84, 0x80, 0x44, 0x40};
    for (size_t i = 0; i < sizeof padding; i++)
        if (byte == padding[i])
            return true;
    return false;
}

// A bare return, perhaps after the four bytes of endbr64, and then only the bytes that padding is made of.
bool function_is_empty(uint64_t address, uint64_t size)
{
    const uint8_t *code = (const uint8_t *)address;
    bool has_mark = size == 5 && strncmp((const char *)code, "\xf3\x0f\x1e\xfa", 4) == 0;
    if ((size != 1 && !has_mark) || address % FUNCTION_ALIGNMENT || code[size - 1] != RETURN)
        return false;
    for (size_t i = size; i < FUNCTION_ALIGNMENT; i++)
        if (!is_padding(code[i]))
            return false;
    return true;
}

void empty_function_redirect(uint64_t address, uint64_t size, uint64_t target, uint64_t module_start)
{
    (void)module_start;
    uint8_t *code = (uint8_t *)address + size - 1;
    memcpy(code, (uint8_t[]){0x48, 0xb8}, 2); // movabs $target, %rax
    memcpy(code + 2, &target, sizeof target);
    memcpy(code + 2 + sizeof target, (uint8_t[]){0xff, 0xe0}, 2); // jmp *%rax
}
