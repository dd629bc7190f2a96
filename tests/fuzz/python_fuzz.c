// CPython's reader, on a real interpreter's core with words of the input's choosing overwritten. Bytes alone would
// never get past the first pointer. FUZZ_PYTHON_CORE names a core of another version.
#include "core/inspect/inspection.h"
#include "core/runtime/python/calls.h"
#include "core/runtime/python/locals.h"
#include "core/runtime/python/python.h"
#include "core/runtime/runtime.h"
#include "core/target/core_file.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

enum { FRAMES_READ = 50, VALUES_READ = 32, PAGE_WORDS = PAGE_BYTES / WORD_SIZE };

struct edit {
    uint16_t page, word;
    uint8_t way;
    uint64_t number;
} __attribute__((packed));

static struct {
    struct target *target;
    const struct target_backend *backend;
    struct python sound;
    struct VECTOR_OF(uint64_t) pages; // that the reader needs
    const struct edit *edits;
    size_t edit_count;
} sample;

static void edit_apply(const struct edit *edit, uint64_t *words)
{
    uint64_t *word = &words[edit->word % PAGE_WORDS];
    if (edit->way % 3 == 0)
        *word = edit->number;
    else if (edit->way % 3 == 1)
        *word += (uint64_t)(int8_t)edit->number;
    else // makes cycles, and objects of the wrong type
        *word = words[edit->number % PAGE_WORDS];
}

static bool edited_read(struct target *target, uint64_t address, void *buffer, size_t size)
{
    if (size > PAGE_BYTES || !sample.backend->read(target, address, buffer, size))
        return false;
    if (!sample.edits)
        VECTOR_PUSH(target->arena, &sample.pages, address);
    for (size_t i = 0; i < sample.edit_count; i++)
        if (sample.pages.items[sample.edits[i].page % sample.pages.count] == address)
            edit_apply(&sample.edits[i], buffer);
    return true;
}

static size_t python_read(void)
{
    SCOPED_ARENA(arena);
    struct target *target = sample.target;
    struct secrets secrets = {.words = &fuzz_settings()->secrets, .arena = arena};
    target_forget_memory(target);
    struct python *python = python_open(arena, target, sample.sound.runtime, sample.sound.minor);
    size_t value_count = 0;
    for (size_t thread = 0; python && thread < target->threads.count; thread++) {
        struct python_calls calls = python_calls_of(python, arena, &target->threads.items[thread]);
        for (size_t i = 0; i < calls.list.count && i < FRAMES_READ; i++) {
            python_frame_module(python, calls.list.items[i].frame);
            value_count +=
                python_frame_values(python, calls.list.items[i].frame, "LETTERS", VALUES_READ, &secrets).count;
        }
    }
    return value_count;
}

static void sample_open(void)
{
    static const struct target_backend edited = {.read = edited_read};
    struct arena *arena = arena_create();
    const char *path = getenv("FUZZ_PYTHON_CORE");
    struct core_request request = {.path = path ? path : arena_printf(arena, "%s-python-core", getenv("FUZZ_SAMPLE"))};
    sample.target = core_file_open(arena, &request, &(uint64_t){0}, &(struct error){0});
    if (!sample.target)
        abort();
    struct inspection inspection = inspection_open(sample.target, fuzz_settings());
    struct examination examination = examination_start(&inspection, report_create(arena));
    examine_interpreter(&examination);
    sample.sound = *(const struct python *)examination.interpreter_state;
    sample.backend = sample.target->backend;
    sample.target->backend = &edited;
    if (!python_read())
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!sample.target)
        sample_open();
    sample.edits = (const struct edit *)data;
    sample.edit_count = size / sizeof *sample.edits;
    python_read();
    return 0;
}
