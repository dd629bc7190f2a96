// A growing string in an arena. `text` always ends in NUL.
#pragma once

#include "core/base/arena.h"

struct buffer {
    struct arena *arena;
    char *text;
    size_t length, capacity;
};

struct buffer buffer_in(struct arena *arena);
void buffer_add(struct buffer *buffer, const char *text);
void buffer_add_bytes(struct buffer *buffer, const char *bytes, size_t size);
void buffer_repeat(struct buffer *buffer, char byte, size_t count);
PRINTF_LIKE(2) void buffer_printf(struct buffer *buffer, const char *format, ...);
void buffer_cut(struct buffer *buffer, size_t length);
