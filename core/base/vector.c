#include "core/base/vector.h"

#include "core/base/buffer.h"

#include <string.h>

void *vector_grow(struct arena *arena, void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (items && count < *capacity)
        return items;
    *capacity = count < 2 ? 4 : count * 2;
    void *larger = arena_alloc(arena, *capacity * item_size);
    return items ? memcpy(larger, items, count * item_size) : larger;
}

bool strings_contain(const struct strings *strings, const char *text)
{
    FOR_EACH (item, strings)
        if (strcmp(*item, text) == 0)
            return true;
    return false;
}

void strings_add_once(struct arena *arena, struct strings *strings, const char *text)
{
    if (!strings_contain(strings, text))
        VECTOR_PUSH(arena, strings, text);
}

char *strings_join(struct arena *arena, const struct strings *strings, const char *separator)
{
    struct buffer joined = buffer_in(arena);
    FOR_EACH (item, strings)
        buffer_printf(&joined, "%s%s", item == strings->items ? "" : separator, *item);
    return joined.text;
}

struct strings strings_split(struct arena *arena, const char *text, char separator)
{
    struct strings pieces = {0};
    for (const char *end;; text = end + 1) {
        end = strchrnul(text, separator);
        VECTOR_PUSH(arena, &pieces, arena_strndup(arena, text, (size_t)(end - text)));
        if (!*end)
            return pieces;
    }
}

int strings_compare(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

int strings_compare_as_versions(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}
