#include "core/base/buffer.h"

#include <stdio.h>
#include <string.h>

enum { FIRST_CAPACITY = 63 };

struct buffer buffer_in(struct arena *arena)
{
    return (struct buffer){arena, arena_alloc(arena, FIRST_CAPACITY + 1), 0, FIRST_CAPACITY};
}

// Returns the start of `size` more bytes.
static char *buffer_extend(struct buffer *buffer, size_t size)
{
    if (size > buffer->capacity - buffer->length) {
        buffer->capacity = buffer->length * 2 + size;
        buffer->text = memcpy(arena_alloc(buffer->arena, buffer->capacity + 1), buffer->text, buffer->length);
    }
    buffer_cut(buffer, buffer->length + size);
    return buffer->text + buffer->length - size;
}

void buffer_cut(struct buffer *buffer, size_t length)
{
    buffer->length = length;
    buffer->text[length] = '\0';
}

void buffer_add_bytes(struct buffer *buffer, const char *bytes, size_t size)
{
    memcpy(buffer_extend(buffer, size), bytes, size);
}

void buffer_add(struct buffer *buffer, const char *text)
{
    buffer_add_bytes(buffer, text, strlen(text));
}

void buffer_repeat(struct buffer *buffer, char byte, size_t count)
{
    memset(buffer_extend(buffer, count), byte, count);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (size <= 0)
        return;
    va_start(arguments, format);
    vsnprintf(buffer_extend(buffer, (size_t)size), (size_t)size + 1, format, arguments);
    va_end(arguments);
}
