// what: libc's entry point only passes its arguments on, by a jump.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: buffer_for(64)
// processor: x86_64: elsewhere vsnprintf is no such function
#include "opaque.h"

#include <stdarg.h>
#include <stdio.h>

char *volatile scratch;

OPAQUE char *buffer_for(int size)
{
    return scratch + size - 64;
}

OPAQUE int say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(buffer_for(64), 64, format, arguments); // CULPRIT
    va_end(arguments);
    return length;
}

int main(void)
{
    return say("%d", 1);
}
