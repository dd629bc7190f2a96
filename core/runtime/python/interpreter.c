#include "core/runtime/python/interpreter.h"

#include <string.h>

enum { INTERPRETERS_MAX = 1024, THREADS_MAX = 1 << 16, OFFSET_MAX = 1 << 24 };
enum { PLAIN_HEAD_SIZE = 2 * WORD_SIZE, FREE_THREADED_HEAD_SIZE = 4 * WORD_SIZE, TAG_BITS = 3 };

uint64_t python_word(const struct python *python, uint64_t base, enum python_field field)
{
    return base ? target_word(python->target, base + python->offsets[field]) : 0;
}

int32_t python_int(const struct python *python, uint64_t base, enum python_field field)
{
    int32_t number;
    return target_read(python->target, base + python->offsets[field], &number, sizeof number) ? number : 0;
}

uint8_t python_byte(const struct python *python, uint64_t base, enum python_field field)
{
    uint8_t byte;
    return target_read(python->target, base + python->offsets[field], &byte, sizeof byte) ? byte : 0;
}

uint64_t python_untag(const struct python *python, uint64_t word)
{
    if (python->minor < 14)
        return word;
    return (word & TAG_BITS) == TAG_BITS ? 0 : word & ~(uint64_t)TAG_BITS; // both bits mark a bare integer
}

static bool offsets_find(struct python *python, const int16_t *layout)
{
    struct {
        char cookie[8];
        uint64_t version, is_free_threaded;
    } description = {0};
    if (python->minor >= 13 && (!target_read(python->target, python->runtime, &description, sizeof description) ||
                                memcmp(description.cookie, "xdebugpy", sizeof description.cookie) != 0))
        return false;
    python->is_free_threaded = description.is_free_threaded;
    python->head_size = python->is_free_threaded ? FREE_THREADED_HEAD_SIZE : PLAIN_HEAD_SIZE;
    for (int field = 0; field < PYTHON_FIELD_COUNT; field++) {
        uint64_t shift = field >= FIRST_FIELD_IN_OBJECTS ? python->head_size - PLAIN_HEAD_SIZE : 0;
        python->offsets[field] = layout[field] < 0
                                     ? target_word(python->target, python->runtime + (uint64_t)-layout[field])
                                     : (uint64_t)layout[field] + shift;
        if (python->offsets[field] > OFFSET_MAX)
            return false;
    }
    // These follow all the entries that we use, so they are elsewhere in a build that has moved any, as a beta may.
    return python->minor < 13 || (python->offsets[OBJECT_HEAD_SIZE] == python->head_size &&
                                  python->offsets[OBJECT_TYPE] == python->head_size - WORD_SIZE);
}

static uint64_t gil_holder_read(const struct python *python, uint64_t interpreter)
{
    uint64_t base = interpreter;
    if (python->minor < 12)
        base = python->runtime;
    else if (python->minor == 12)
        base = python_word(python, interpreter, INTERPRETER_GIL);
    return python_int(python, base, GIL_LOCKED) == 1 ? python_word(python, base, GIL_HOLDER) : 0;
}

static void threads_find(struct python *python)
{
    SCOPED_ARENA(scratch);
    struct table seen = {0};
    uint64_t interpreter = python_word(python, python->runtime, RUNTIME_INTERPRETERS), holder = 0;
    for (int i = 0; interpreter && i < INTERPRETERS_MAX; i++) {
        python->interpreter_count++;
        holder = gil_holder_read(python, interpreter); // the last is the main interpreter
        uint64_t thread = python_word(python, interpreter, INTERPRETER_THREADS);
        for (void **mark; thread && seen.count < THREADS_MAX && !*(mark = table_slot(scratch, &seen, thread));) {
            *mark = python;
            VECTOR_PUSH(python->arena, &python->threads, {thread, python_word(python, thread, THREAD_ID)});
            thread = python_word(python, thread, THREAD_NEXT);
        }
        interpreter = python_word(python, interpreter, INTERPRETER_NEXT);
    }
    python->is_gil_locked = holder;
    FOR_EACH (thread, &python->threads)
        if (thread->address == holder)
            python->gil_holder = thread->id;
}

struct python *python_open(struct arena *arena, struct target *target, uint64_t runtime, int minor)
{
    struct python python = {.arena = arena, .target = target, .runtime = runtime, .minor = minor};
    if (!python_version(minor) || !offsets_find(&python, python_version(minor)->layout))
        return NULL;
    python.names_by_object = ARENA_NEW(arena, struct table);
    python.names_by_type = ARENA_NEW(arena, struct table);
    threads_find(&python);
    return arena_copy(arena, &python, sizeof python);
}

// The id is a pthread_t, which is the thread pointer or lies just below it.
bool python_id_is_of(uint64_t id, const struct target_thread *thread)
{
    return id && thread->thread_pointer - id < PAGE_BYTES;
}
