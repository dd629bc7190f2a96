// CPython's built-in objects. Any address is safe to pass.
#pragma once

#include "core/runtime/python/interpreter.h"

struct python_objects VECTOR_OF(uint64_t);

enum { TYPE_FLAGS = 19 }; // a word after the head
#define TYPE_IS_FROM_HEAP (1ULL << 9)

// The exact type: a subclass may keep its contents anywhere.
enum python_sort {
    PYTHON_INVALID,
    PYTHON_OTHER,
    PYTHON_NONE,
    PYTHON_BOOL,
    PYTHON_INT,
    PYTHON_FLOAT,
    PYTHON_STR,
    PYTHON_BYTES,
    PYTHON_TUPLE,
    PYTHON_LIST,
    PYTHON_DICT,
    PYTHON_CELL,
    PYTHON_CODE,
    PYTHON_ARRAY,      // numpy's
    PYTHON_DEFINITION, // a module, a function or a class
};

enum python_sort python_sort(const struct python *python, uint64_t object);
// Of a type, not of its instances. NULL if it cannot be read.
const char *python_type_name(const struct python *python, uint64_t type);
uint64_t python_type_of(const struct python *python, uint64_t object);
// The word that lies this many words after the object's head.
uint64_t python_body_word(const struct python *python, uint64_t object, int index);

// A str's characters, or the bytes of a bytes.
struct python_text {
    struct VECTOR_OF(uint32_t) characters; // at most the limit
    uint64_t length;
};

MUST_CHECK bool python_text_read(const struct python *python, uint64_t object, size_t limit, struct python_text *text);
// Whether it is a str that CPython keeps only once, as it does names and the constants that look like them.
bool python_is_interned(const struct python *python, uint64_t object);
// At most so many characters of a str, as UTF-8. NULL for anything else.
char *python_string(const struct python *python, uint64_t object, size_t limit);
// A name or a path, as the file system spells it. NULL unless the object is a str of a sane length.
const char *python_name(const struct python *python, uint64_t object);
// All of a bytes object, or NULL.
const uint8_t *python_bytes(const struct python *python, struct arena *arena, uint64_t object, size_t *size);

// The first `limit` items of a tuple or a list, or keys and values of a dict in turn. `count` is how many it has.
MUST_CHECK bool python_items(const struct python *python, uint64_t object, size_t limit, struct python_objects *items,
                             uint64_t *count);
// Appends a table's keys and values in turn. The instances of a class share their keys, and each has its own `values`;
// else that is 0.
MUST_CHECK bool python_entries(const struct python *python, uint64_t keys, uint64_t values, size_t limit,
                               struct python_objects *items);
