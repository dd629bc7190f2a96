#include "core/runtime/python/attributes.h"

#include "core/base/text.h"
#include "core/runtime/python/objects.h"

// Words after a type's head.
enum { TYPE_BASIC_SIZE = 2, TYPE_MEMBERS = 28, TYPE_BASE = 30, TYPE_DICT_OFFSET = 34 };
enum { HEAP_TYPE_NAME_FIRST = 96, HEAP_TYPE_NAME_LAST = 112, NAME_TO_SHARED_KEYS = 3 };
enum { HAS_INLINE_VALUES = 1 << 2, HAS_MANAGED_DICT = 1 << 4 };
enum { BASES_MAX = 64, ATTRIBUTES_MAX = 64, NAME_MAX_BYTES = 200, MEMBER_IS_OBJECT = 16 };

struct member {
    uint64_t name;
    int32_t type;
    uint64_t offset, flags, documentation;
};

// Those of __slots__. False if a base class is written in C.
static bool slots_add(const struct python *python, uint64_t object, struct python_attributes *attributes)
{
    uint64_t type = python_type_of(python, object);
    for (int i = 0; i < BASES_MAX && python_body_word(python, type, TYPE_FLAGS) & TYPE_IS_FROM_HEAP; i++) {
        struct member member;
        for (uint64_t at = python_body_word(python, type, TYPE_MEMBERS);
             attributes->count < ATTRIBUTES_MAX && target_read(python->target, at, &member, sizeof member) &&
             member.name;
             at += sizeof member) {
            const char *name = target_string(python->target, python->arena, member.name, NAME_MAX_BYTES);
            if (member.type != MEMBER_IS_OBJECT || !name)
                return false;
            uint64_t value = target_word(python->target, object + member.offset);
            if (value)
                VECTOR_PUSH(python->arena, attributes, {name, value});
        }
        type = python_body_word(python, type, TYPE_BASE);
    }
    return text_equal(python_type_name(python, type), "object");
}

// They lie after the type's name, its slots and its qualified name, at a place that moves with each version.
static uint64_t shared_keys_find(const struct python *python, uint64_t type)
{
    const char *name = python_type_name(python, type);
    for (int word = HEAP_TYPE_NAME_FIRST; word <= HEAP_TYPE_NAME_LAST; word++)
        if (text_equal(python_name(python, python_body_word(python, type, word)), name))
            return python_body_word(python, type, word + NAME_TO_SHARED_KEYS);
    return 0;
}

// An instance has a dict, or bare values until someone asks for one.
struct storage {
    uint64_t dict, values;
};

static struct storage storage_find(const struct python *python, uint64_t object)
{
    enum { DICT_BELOW = 3 * WORD_SIZE, FREE_THREADED_DICT_BELOW = WORD_SIZE, VALUES_BELOW = 4 * WORD_SIZE };
    enum { VALUES_ARE_VALID = 1 << 24 };
    struct target *target = python->target;
    uint64_t type = python_type_of(python, object), flags = python_body_word(python, type, TYPE_FLAGS);
    if (python->minor < 11 || !(flags & HAS_MANAGED_DICT)) {
        int64_t offset = (int64_t)python_body_word(python, type, TYPE_DICT_OFFSET);
        return (struct storage){.dict = offset > 0 ? target_word(target, object + (uint64_t)offset) : 0};
    }
    uint64_t dict = target_word(target, object - (python->is_free_threaded ? FREE_THREADED_DICT_BELOW : DICT_BELOW));
    if (python->minor == 11)
        return (struct storage){dict, target_word(target, object - VALUES_BELOW)};
    if (python->minor == 12) // the low bit marks values
        return dict & 1 ? (struct storage){.values = dict + 1} : (struct storage){.dict = dict};
    uint64_t values =
        object + (python->minor == 13 ? python->head_size : python_body_word(python, type, TYPE_BASIC_SIZE));
    bool has_values = flags & HAS_INLINE_VALUES && target_word(target, values) & VALUES_ARE_VALID;
    return (struct storage){dict, has_values ? values : 0};
}

struct python_attributes python_attributes_of(const struct python *python, uint64_t object)
{
    struct python_attributes attributes = {0};
    if (!slots_add(python, object, &attributes))
        return (struct python_attributes){0};
    struct storage storage = storage_find(python, object);
    struct python_objects items = {0};
    uint64_t count;
    bool is_read = storage.values ? python_entries(python, shared_keys_find(python, python_type_of(python, object)),
                                                   storage.values, ATTRIBUTES_MAX, &items)
                                  : !storage.dict || python_items(python, storage.dict, ATTRIBUTES_MAX, &items, &count);
    if (!is_read)
        return (struct python_attributes){0};
    for (size_t i = 0; i + 1 < items.count; i += 2)
        if (python_name(python, items.items[i]))
            VECTOR_PUSH(python->arena, &attributes, {python_name(python, items.items[i]), items.items[i + 1]});
    return attributes;
}
