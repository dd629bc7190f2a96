// A CPython in a target. All of it is read from memory that may be corrupt or half built, and none of it is run.
#pragma once

#include "core/base/table.h"
#include "core/target/target.h"
#include "preload/wire/python_versions.h"

struct python_thread {
    uint64_t address, id;
};

struct python {
    struct arena *arena;
    struct target *target;
    const struct image *image;
    uint64_t runtime;
    int minor;
    bool is_free_threaded;
    uint64_t head_size; // of every object, which ends in its type
    uint64_t offsets[PYTHON_FIELD_COUNT];
    struct VECTOR_OF(struct python_thread) threads; // of all interpreters, the newest first
    int interpreter_count;
    bool is_gil_locked;
    uint64_t gil_holder; // a thread's id, or 0
    struct table calls_by_instruction;
    struct table *names_by_object, *names_by_type; // many frames share a module's names
};

// `runtime` is the address of _PyRuntime. NULL if the version is unknown, or the memory there contradicts it.
struct python *python_open(struct arena *arena, struct target *target, uint64_t runtime, int minor);
// Whether a thread's id is that of the target's thread.
bool python_id_is_of(uint64_t id, const struct target_thread *thread);

// 0 if unreadable.
uint64_t python_word(const struct python *python, uint64_t base, enum python_field field);
int32_t python_int(const struct python *python, uint64_t base, enum python_field field);
uint8_t python_byte(const struct python *python, uint64_t base, enum python_field field);
// The object behind a word of a frame, which from 3.14 has tags in its low bits. 0 for none.
uint64_t python_untag(const struct python *python, uint64_t word);
