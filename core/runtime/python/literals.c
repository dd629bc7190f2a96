#include "core/runtime/python/literals.h"

#include "core/runtime/python/calls.h"
#include "core/runtime/python/objects.h"

enum { FRAMES_SEARCHED = 32, CONSTANTS_SEARCHED = 256 };

// A constant may be a tuple of more.
static bool constants_hold(const struct python *python, uint64_t tuple, uint64_t object, bool opens_tuples)
{
    struct python_objects items;
    uint64_t count;
    if (python_sort(python, tuple) != PYTHON_TUPLE || !python_items(python, tuple, CONSTANTS_SEARCHED, &items, &count))
        return false;
    FOR_EACH (item, &items)
        if (*item == object || (opens_tuples && constants_hold(python, *item, object, false)))
            return true;
    return false;
}

bool python_is_literal(const struct python *python, uint64_t frame, uint64_t object)
{
    if (python_is_interned(python, object))
        return true;
    for (int i = 0; frame && i < FRAMES_SEARCHED; i++, frame = python_word(python, frame, FRAME_PREVIOUS)) {
        uint64_t code = python_frame_code(python, frame);
        if (python_sort(python, code) == PYTHON_CODE &&
            constants_hold(python, python_word(python, code, CODE_CONSTANTS), object, true))
            return true;
    }
    return false;
}
