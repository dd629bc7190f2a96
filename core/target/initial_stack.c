// From low to high: argc, the arguments' pointers, the environment's, the auxiliary vector, random bytes, the strings.
#include "core/target/initial_stack.h"

#include <elf.h>
#include <string.h>

enum { AUXILIARY_WORDS_MAX = 256, AUXILIARY_ENTRY_SIZE = 2 * WORD_SIZE, POINTERS_MAX = 1 << 16 };
enum { RANDOM_SIZE = 16, GAP_MAX = 64 << 10 };

// Unlike a pointer.
static bool is_small_number(uint64_t word)
{
    return word && word < POINTERS_MAX;
}

static uint64_t auxiliary_vector_find(struct target *target, uint64_t random_bytes)
{
    uint64_t address = random_bytes & -(uint64_t)WORD_SIZE, lowest = address - AUXILIARY_WORDS_MAX * WORD_SIZE;
    while (target_word(target, address) != AT_RANDOM || target_word(target, address + WORD_SIZE) != random_bytes)
        if ((address -= WORD_SIZE) == lowest)
            return 0;
    while (address > lowest && is_small_number(target_word(target, address - AUXILIARY_ENTRY_SIZE)))
        address -= AUXILIARY_ENTRY_SIZE;
    return address;
}

static uint64_t argument_count_find(struct target *target, uint64_t auxiliary_vector)
{
    uint64_t address = auxiliary_vector - WORD_SIZE, word;
    for (int step = 0; step < POINTERS_MAX && target_read(target, address, &word, sizeof word); step++) {
        if (is_small_number(word))
            return address;
        address -= WORD_SIZE;
    }
    return 0;
}

// The processor's name follows the random bytes, and then a gap of zeros.
static uint64_t first_string_find(struct target *target, uint64_t random_bytes)
{
    const char *processor = target_string(target, target->arena, random_bytes + RANDOM_SIZE, GAP_MAX);
    uint64_t gap = random_bytes + RANDOM_SIZE + (processor ? strlen(processor) : 0);
    char byte;
    for (uint64_t address = gap; address - gap < GAP_MAX && target_read(target, address, &byte, 1); address++)
        if (byte)
            return address;
    return 0;
}

// Programs reorder, drop and replace the arguments' pointers, so only the strings count. They end where the
// environment's start. If there are not argc of them, the program has written into them or unset that variable.
static void arguments_read(struct target *target, uint64_t random_bytes, uint64_t file_name)
{
    uint64_t auxiliary_vector = auxiliary_vector_find(target, random_bytes);
    uint64_t count_address = auxiliary_vector ? argument_count_find(target, auxiliary_vector) : 0;
    if (!count_address)
        return;
    uint64_t count = target_word(target, count_address);
    uint64_t first_variable = target_word(target, count_address + (count + 2) * WORD_SIZE);
    uint64_t start = first_string_find(target, random_bytes);
    uint64_t size = (first_variable ? first_variable : file_name) - start;
    if (!size || size >= COMMAND_LINE_MAX)
        return;
    char *strings = arena_alloc(target->arena, size);
    if (!target_read(target, start, strings, size) || strings[size - 1])
        return;
    uint64_t string_count = 0;
    for (size_t at = 0; at < size; at++)
        string_count += !strings[at];
    if (string_count == count)
        target->argv = target_strings(target, strings, size);
}

// The arguments' strings come with them, but where those end is not certain, and they do no harm there.
static void environment_read(struct target *target, uint64_t random_bytes, uint64_t file_name)
{
    uint64_t start = first_string_find(target, random_bytes), size = file_name - start;
    char *strings = start && size < ENVIRONMENT_MAX ? arena_alloc(target->arena, size + 1) : NULL;
    if (strings && target_read(target, start, strings, size))
        target->first_environment = target_strings(target, strings, size);
}

void initial_stack_read(struct target *target, uint64_t random_bytes, uint64_t file_name)
{
    arguments_read(target, random_bytes, file_name);
    environment_read(target, random_bytes, file_name);
}
