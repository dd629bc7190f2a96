// The shim's private copies of the string functions. libc's are interposed by sanitizers, whose runtimes are not
// ready when the shim starts and not to be trusted once the program has crashed.
#include "preload/arch/processor.h"

#include <string.h>

void *memcpy(void *restrict to, const void *restrict from, size_t size)
{
    bytes_copy(to, from, size);
    return to;
}

void *memset(void *to, int byte, size_t size)
{
    bytes_fill(to, byte, size);
    return to;
}

size_t strnlen(const char *text, size_t limit)
{
    size_t length = 0;
    while (length < limit && text[length])
        length++;
    return length;
}

size_t strlen(const char *text)
{
    return strnlen(text, (size_t)-1 / 2);
}

int strncmp(const char *left, const char *right, size_t limit)
{
    for (; limit; limit--, left++, right++)
        if (*left != *right || !*left)
            return (unsigned char)*left - (unsigned char)*right;
    return 0;
}

int strcmp(const char *left, const char *right)
{
    return strncmp(left, right, (size_t)-1 / 2);
}
