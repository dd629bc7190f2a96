#include "core/runtime/python/objects.h"

#include "core/base/text.h"

enum { TYPE_NAME_MAX = 200, NAME_MAX_CHARACTERS = 4096, BYTES_MAX = 16 << 20, DICT_ENTRIES_MAX = 1 << 16 };
#define COUNT_MAX (1ULL << 40)

// Words after the head.
enum { BODY_LENGTH = 0, TYPE_NAME = 1, STR_STATE = 2, BYTES_CONTENTS = 2, LIST_ITEMS = 1 };
enum { DICT_KEYS = 2, DICT_SHARED_VALUES = 3 };
#define TYPE_IS_OF_CLASSES (1ULL << 31)

uint64_t python_body_word(const struct python *python, uint64_t object, int index)
{
    return target_word(python->target, object + python->head_size + (uint64_t)index * WORD_SIZE);
}

uint64_t python_type_of(const struct python *python, uint64_t object)
{
    return object % WORD_SIZE ? 0 : python_body_word(python, object, -1);
}

const char *python_type_name(const struct python *python, uint64_t type)
{
    if (!(python_body_word(python, python_type_of(python, type), TYPE_FLAGS) & TYPE_IS_OF_CLASSES))
        return NULL;
    void **name = table_slot(python->arena, python->names_by_type, type);
    if (!*name)
        *name = target_string(python->target, python->arena, python_body_word(python, type, TYPE_NAME), TYPE_NAME_MAX);
    return *name;
}

enum python_sort python_sort(const struct python *python, uint64_t object)
{
    static const char *const names[] = {[PYTHON_NONE] = "NoneType",
                                        [PYTHON_BOOL] = "bool",
                                        [PYTHON_INT] = "int",
                                        [PYTHON_FLOAT] = "float",
                                        [PYTHON_STR] = "str",
                                        [PYTHON_BYTES] = "bytes",
                                        [PYTHON_TUPLE] = "tuple",
                                        [PYTHON_LIST] = "list",
                                        [PYTHON_DICT] = "dict",
                                        [PYTHON_CELL] = "cell",
                                        [PYTHON_CODE] = "code",
                                        [PYTHON_ARRAY] = "numpy.ndarray",
                                        [PYTHON_DEFINITION] = "module function builtin_function_or_method"};
    uint64_t type = python_type_of(python, object), flags = python_body_word(python, type, TYPE_FLAGS);
    const char *name = python_type_name(python, type);
    if (!name)
        return PYTHON_INVALID;
    if (flags & TYPE_IS_OF_CLASSES)
        return PYTHON_DEFINITION;
    for (size_t sort = PYTHON_NONE; sort < COUNT_OF(names) && !(flags & TYPE_IS_FROM_HEAP); sort++)
        if (text_among(name, names[sort]))
            return (enum python_sort)sort;
    return PYTHON_OTHER;
}

// Where a str's characters are, and how many bytes each has. 0 if it is not ready.
static unsigned str_characters_find(const struct python *python, uint64_t object, uint64_t *characters)
{
    // Past the bits that say whether it is interned.
    uint64_t state =
        python_body_word(python, object, STR_STATE) >> (python->is_free_threaded && python->minor >= 14 ? 8 : 2);
    unsigned width = state & 7;
    bool is_compact = state >> 3 & 1, is_ascii = state >> 4 & 1;
    *characters = object + python->offsets[is_ascii ? ASCII_CHARACTERS : COMPACT_CHARACTERS];
    if (!is_compact)
        *characters = python_word(python, object, COMPACT_CHARACTERS);
    return width == 1 || width == 2 || width == 4 ? width : 0;
}

bool python_text_read(const struct python *python, uint64_t object, size_t limit, struct python_text *text)
{
    enum python_sort sort = python_sort(python, object);
    uint64_t address = object + python->head_size + BYTES_CONTENTS * WORD_SIZE;
    unsigned width = sort == PYTHON_STR ? str_characters_find(python, object, &address) : sort == PYTHON_BYTES;
    *text = (struct python_text){.length = python_body_word(python, object, BODY_LENGTH)};
    for (uint64_t i = 0; width && i < text->length && i < limit; i++) {
        uint32_t character = 0;
        if (!target_read(python->target, address + i * width, &character, width))
            return false;
        VECTOR_PUSH(python->arena, &text->characters, character);
    }
    return width && text->length < COUNT_MAX;
}

bool python_is_interned(const struct python *python, uint64_t object)
{
    return python_sort(python, object) == PYTHON_STR && python_body_word(python, object, STR_STATE) & 3;
}

char *python_string(const struct python *python, uint64_t object, size_t limit)
{
    struct python_text text;
    if (python_sort(python, object) != PYTHON_STR || !python_text_read(python, object, limit, &text))
        return NULL;
    struct buffer string = buffer_in(python->arena);
    FOR_EACH (character, &text.characters) {
        bool is_escaped_byte = *character >= 0xdc80 && *character <= 0xdcff; // of a path that is not UTF-8
        if (is_escaped_byte)
            buffer_repeat(&string, (char)*character, 1);
        else
            text_add_character(&string, *character ? *character : ' ');
    }
    return string.text;
}

static char *name_read(const struct python *python, uint64_t object)
{
    bool is_sane = python_body_word(python, object, BODY_LENGTH) <= NAME_MAX_CHARACTERS;
    return is_sane ? python_string(python, object, NAME_MAX_CHARACTERS) : NULL;
}

const char *python_name(const struct python *python, uint64_t object)
{
    void **name = table_slot(python->arena, python->names_by_object, object);
    return *name = *name ? *name : name_read(python, object);
}

const uint8_t *python_bytes(const struct python *python, struct arena *arena, uint64_t object, size_t *size)
{
    *size = python_body_word(python, object, BODY_LENGTH);
    if (python_sort(python, object) != PYTHON_BYTES || *size > BYTES_MAX)
        return NULL;
    uint8_t *bytes = arena_alloc(arena, *size + 1);
    return target_read(python->target, object + python->head_size + BYTES_CONTENTS * WORD_SIZE, bytes, *size) ? bytes
                                                                                                              : NULL;
}

// A dict's entries follow its hash table, in the order in which they were added.
struct dict_entries {
    uint64_t first_key, count, size;
};

static struct dict_entries dict_entries_find(const struct python *python, uint64_t keys)
{
    struct target *target = python->target;
    if (python->minor >= 11) {
        struct {
            uint64_t references;
            uint8_t log_slots, log_table_bytes, has_only_str_keys;
            uint64_t usable, count;
        } head;
        if (!target_read(target, keys, &head, sizeof head) || head.log_table_bytes > 40)
            return (struct dict_entries){0};
        uint64_t hash_size = head.has_only_str_keys ? 0 : WORD_SIZE;
        return (struct dict_entries){keys + sizeof head + (1ULL << head.log_table_bytes) + hash_size, head.count,
                                     hash_size + 2 * WORD_SIZE};
    }
    struct {
        uint64_t references, slots, lookup, usable, count;
    } head;
    if (!target_read(target, keys, &head, sizeof head))
        return (struct dict_entries){0};
    uint64_t slot_size = 1;
    while (slot_size < WORD_SIZE && head.slots >> 8 * slot_size)
        slot_size *= 2;
    return (struct dict_entries){keys + sizeof head + head.slots * slot_size + WORD_SIZE, head.count, 3 * WORD_SIZE};
}

// Shared keys are in the order of the class. An instance lists its own, below its values or from 3.13 after them.
static uint64_t shared_count(const struct python *python, uint64_t values)
{
    return (uint8_t)(target_word(python->target, python->minor < 13 ? values - 2 : values + 1));
}

static uint64_t shared_index(const struct python *python, uint64_t values, uint64_t position)
{
    uint64_t capacity = (uint8_t)target_word(python->target, values);
    uint64_t address = python->minor < 13 ? values - 3 - position : values + (1 + capacity) * WORD_SIZE + position;
    uint8_t index;
    return target_read(python->target, address, &index, sizeof index) ? index : UINT64_MAX;
}

bool python_entries(const struct python *python, uint64_t keys, uint64_t values, size_t limit,
                    struct python_objects *items)
{
    struct dict_entries entries = dict_entries_find(python, keys);
    bool has_own_order = values && python->minor >= 11;
    uint64_t count = has_own_order ? shared_count(python, values) : entries.count;
    for (uint64_t i = 0; i < count && i < DICT_ENTRIES_MAX && items->count / 2 < limit; i++) {
        uint64_t index = has_own_order ? shared_index(python, values, i) : i, pair[2];
        if (index >= entries.count ||
            !target_read(python->target, entries.first_key + index * entries.size, pair, sizeof pair))
            return false;
        if (values) // from 3.13 they follow a word that starts with their capacity and their count
            pair[1] = target_word(python->target, values + (index + (python->minor >= 13)) * WORD_SIZE);
        if (pair[0] && pair[1]) {
            VECTOR_PUSH(python->arena, items, pair[0]);
            VECTOR_PUSH(python->arena, items, pair[1]);
        }
    }
    return entries.size;
}

bool python_items(const struct python *python, uint64_t object, size_t limit, struct python_objects *items,
                  uint64_t *count)
{
    enum python_sort sort = python_sort(python, object);
    *items = (struct python_objects){0};
    *count = python_body_word(python, object, BODY_LENGTH);
    if (*count > COUNT_MAX || (sort != PYTHON_TUPLE && sort != PYTHON_LIST && sort != PYTHON_DICT))
        return false;
    if (sort == PYTHON_DICT)
        return python_entries(python, python_body_word(python, object, DICT_KEYS),
                              python_body_word(python, object, DICT_SHARED_VALUES), limit < *count ? limit : *count,
                              items);
    uint64_t first =
        sort == PYTHON_LIST ? python_body_word(python, object, LIST_ITEMS) : object + python->offsets[TUPLE_ITEMS];
    for (uint64_t i = 0; i < *count && i < limit; i++) {
        uint64_t item;
        if (!target_read(python->target, first + i * WORD_SIZE, &item, sizeof item))
            return false;
        VECTOR_PUSH(python->arena, items, item);
    }
    return true;
}
