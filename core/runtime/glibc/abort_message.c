#include "core/runtime/glibc/abort_message.h"

#include "core/base/text.h"

#include <string.h>

// The first that fits counts. An assertion comes first, because its condition may hold any of the others.
static const struct {
    const char *mark;
    enum failed_check check;
} marks[] = {
    {"Assertion `", CHECK_ASSERTION},       {"assertion failed", CHECK_ASSERTION},
    {"stack smashing", CHECK_STACK_CANARY}, {"buffer overflow detected", CHECK_FORTIFIED_SIZE},
    {"double free", CHECK_DOUBLE_FREE},     {"invalid pointer", CHECK_INVALID_FREE},
    {"free()", CHECK_HEAP_STRUCTURE},       {"malloc", CHECK_HEAP_STRUCTURE},
    {"realloc()", CHECK_HEAP_STRUCTURE},    {"corrupted", CHECK_HEAP_STRUCTURE},
    {"munmap_chunk", CHECK_HEAP_STRUCTURE}, {"mremap_chunk", CHECK_HEAP_STRUCTURE},
};

// glibc writes "program: file:line: function: Assertion `condition' failed.", and GLib ends in the wanted form.
static const char *assertion_of(struct arena *arena, const char *text)
{
    const char *condition = text_after(strstr(text, "Assertion `"), "Assertion `");
    const char *end = condition ? strrchr(condition, '\'') : NULL;
    if (end)
        return arena_printf(arena, "assertion failed: %.*s", (int)(end - condition), condition);
    return strstr(text, "assertion failed");
}

struct abort_message abort_message_parse(struct arena *arena, const char *text)
{
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (text_contains(text, marks[i].mark))
            return (struct abort_message){marks[i].check, assertion_of(arena, text)};
    return (struct abort_message){CHECK_UNKNOWN, NULL};
}
