// From low to high: argc, the arguments' pointers, the environment's, the auxiliary vector, random bytes, the strings.
#include "core/target/initial_stack.h"

#include <elf.h>
#include <string.h>

enum { AUXILIARY_WORDS_MAX = 256, AUXILIARY_ENTRY_SIZE = 2 * WORD_SIZE, POINTERS_MAX = 1 << 16 };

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

// getopt reorders the pointers, but the strings lie as they were given.
void initial_stack_read_arguments(struct target *target, uint64_t random_bytes)
{
    uint64_t auxiliary_vector = auxiliary_vector_find(target, random_bytes);
    uint64_t count_address = auxiliary_vector ? argument_count_find(target, auxiliary_vector) : 0;
    if (!count_address)
        return;
    uint64_t count = target_word(target, count_address), first = UINT64_MAX, last = 0;
    for (uint64_t i = 1; i <= count; i++) {
        uint64_t pointer = target_word(target, count_address + i * WORD_SIZE);
        first = pointer < first ? pointer : first;
        last = pointer > last ? pointer : last;
    }
    if (first < random_bytes || last - first >= COMMAND_LINE_MAX)
        return;
    const char *last_argument = target_string(target, target->arena, last, COMMAND_LINE_MAX);
    size_t size = last - first + (last_argument ? strlen(last_argument) : 0) + 1;
    char *strings = arena_alloc(target->arena, size);
    if (!target_read(target, first, strings, size) || strings[size - 1])
        return;
    uint64_t string_count = 0;
    for (size_t at = 0; at < size; at++)
        string_count += !strings[at];
    if (string_count == count)
        target_set_argv(target, strings, size);
}
