#include "core/runtime/python/locals.h"

#include "core/base/text.h"
#include "core/privacy/names.h"
#include "core/runtime/python/calls.h"
#include "core/runtime/python/objects.h"
#include "core/runtime/python/repr.h"

#include <string.h>

enum { LOCALS_MAX = 1024, GLOBALS_MAX = 4096 };
enum { TAKES_LIST = 4, TAKES_KEYWORDS = 8, KIND_IS_IN_CELL = 0x40 | 0x80 };

struct local {
    const char *name;
    uint64_t object; // 0 if it is not set
    bool is_argument;
};

struct locals VECTOR_OF(struct local);

static size_t argument_count(const struct python *python, uint64_t code)
{
    int flags = python_int(python, code, CODE_FLAGS);
    return (size_t)python_int(python, code, CODE_ARGUMENT_COUNT) +
           (size_t)python_int(python, code, CODE_KEYWORD_COUNT) + !!(flags & TAKES_LIST) + !!(flags & TAKES_KEYWORDS);
}

static struct local *local_named(const struct locals *locals, const char *name)
{
    FOR_EACH (local, locals)
        if (text_equal(local->name, name))
            return local;
    return NULL;
}

// Adds one list of names, whose slots start at `*slot`. Up to 3.10 an argument in a cell is in two of the lists.
static void names_add(const struct python *python, uint64_t frame, enum python_field list, size_t *slot,
                      struct locals *locals)
{
    uint64_t code = python_frame_code(python, frame), count;
    size_t kind_count = 0;
    const uint8_t *kinds = python->minor >= 11 ? python_bytes(python, python->arena,
                                                              python_word(python, code, CODE_LOCAL_KINDS), &kind_count)
                                               : NULL;
    struct python_objects names;
    if (*slot >= LOCALS_MAX || !python_items(python, python_word(python, code, list), LOCALS_MAX, &names, &count)) {
        *slot = LOCALS_MAX;
        return;
    }
    for (size_t i = 0; i < names.count; i++, ++*slot) {
        uint64_t object = python_untag(python, python_word(python, frame + *slot * WORD_SIZE, FRAME_LOCALS));
        bool may_be_cell = kinds && i < kind_count ? kinds[i] & KIND_IS_IN_CELL : list != CODE_LOCAL_NAMES;
        if (may_be_cell && python_sort(python, object) == PYTHON_CELL)
            object = python_body_word(python, object, 0);
        const char *name = python_name(python, names.items[i]);
        struct local *earlier = local_named(locals, name);
        if (earlier && !earlier->object)
            earlier->object = object;
        else if (!earlier && name && is_identifier_byte(*name)) // a comprehension's iterator is called ".0"
            VECTOR_PUSH(python->arena, locals, {name, object, *slot < argument_count(python, code)});
    }
}

// Other than as an attribute.
static bool line_names(const char *line, const char *name)
{
    for (const char *at = line; *name && (at = text_word(at, name)); at += strlen(name))
        if (at == line || at[-1] != '.')
            return true;
    return false;
}

static void globals_add(const struct python *python, uint64_t frame, const char *line, struct secrets *secrets,
                        struct locals *locals)
{
    struct python_objects items;
    uint64_t count;
    if (!python_items(python, python_word(python, frame, FRAME_GLOBALS), GLOBALS_MAX, &items, &count))
        return;
    for (size_t i = 0; i + 1 < items.count; i += 2) {
        const char *name = python_name(python, items.items[i]);
        if (name && name_secrecy(name, secrets->words)) // a local may hold a copy
            python_repr(python, frame, name, items.items[i + 1], secrets);
        if (name && line_names(line, name) && !local_named(locals, name) &&
            python_sort(python, items.items[i + 1]) != PYTHON_DEFINITION)
            VECTOR_PUSH(python->arena, locals, {name, items.items[i + 1], false});
    }
}

// A class's body, and code that exec was given a mapping for, look a name up there first.
static bool has_only_plain_scopes(const struct python *python, uint64_t frame)
{
    enum { GLOBALS_TO_LOCALS = WORD_SIZE, GLOBALS_TO_LOCALS_FROM_3_11 = 2 * WORD_SIZE, IS_FUNCTION = 1 };
    uint64_t distance = python->minor >= 11 ? GLOBALS_TO_LOCALS_FROM_3_11 : GLOBALS_TO_LOCALS;
    return python_int(python, python_frame_code(python, frame), CODE_FLAGS) & IS_FUNCTION ||
           python_word(python, frame + distance, FRAME_GLOBALS) == python_word(python, frame, FRAME_GLOBALS);
}

static struct report_value local_describe(const struct python *python, uint64_t frame, const struct local *local,
                                          struct secrets *secrets)
{
    const char *text = python_repr(python, frame, local->name, local->object, secrets);
    if (text_equal(text, MASK))
        return (struct report_value){local->name, .state = STATE_MASKED, .argument = local->is_argument};
    return (struct report_value){local->name, text, text ? STATE_KNOWN : STATE_UNREADABLE,
                                 .argument = local->is_argument};
}

static bool is_listed(const struct python *python, const struct local *local)
{
    return local->object && !text_equal(python_type_name(python, python_type_of(python, local->object)), "module");
}

struct report_values python_frame_values(const struct python *python, uint64_t frame, const char *line, size_t limit,
                                         struct secrets *secrets)
{
    struct locals locals = {0};
    size_t slot = 0;
    names_add(python, frame, CODE_LOCAL_NAMES, &slot, &locals);
    if (python->minor < 11) {
        names_add(python, frame, CODE_CELL_NAMES, &slot, &locals);
        names_add(python, frame, CODE_FREE_NAMES, &slot, &locals);
    }
    if (line && slot < LOCALS_MAX && has_only_plain_scopes(python, frame))
        globals_add(python, frame, line, secrets, &locals);
    struct report_values values = {0};
    for (int is_on_line = 1; is_on_line >= 0; is_on_line--)
        FOR_EACH (local, &locals)
            if (is_listed(python, local) && values.count < limit &&
                (line && line_names(line, local->name)) == is_on_line)
                VECTOR_PUSH(python->arena, &values, local_describe(python, frame, local, secrets));
    return values;
}
