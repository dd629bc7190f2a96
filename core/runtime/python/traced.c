#include "core/runtime/python/traced.h"

#include "core/base/text.h"
#include "core/logparse/dialect.h"
#include "core/runtime/python/objects.h"

enum { TEXT_CHARACTERS_MAX = 256 << 10, FRAMES_MAX = 256, ENTRIES_MAX = 4096 };

// Those after the last heading, which may be one of several.
static struct frames frames_parse(const struct python *python, const char *text, const char *heading)
{
    struct frames frames = {0};
    const char *last = text ? last_of(text, heading) : NULL;
    struct strings lines = strings_split(python->arena, last ? last : "", '\n');
    for (size_t i = lines.count; i-- > 0 && frames.count < FRAMES_MAX;) {
        struct frame frame;
        if (text_starts(lines.items[i], "  File \"") && python_frame_parse(python->arena, lines.items[i], &frame))
            VECTOR_PUSH(python->arena, &frames, frame);
    }
    return frames;
}

struct frames remote_frames(const struct python *python, uint64_t text)
{
    return frames_parse(python, python_string(python, text, TEXT_CHARACTERS_MAX), "Traceback (most recent call last):");
}

static uint64_t global_find(const struct python *python, uint64_t frame, const char *name)
{
    struct python_objects items;
    uint64_t count;
    if (!python_items(python, python_word(python, frame, FRAME_GLOBALS), ENTRIES_MAX, &items, &count))
        return 0;
    for (size_t i = 0; i + 1 < items.count; i += 2)
        if (text_equal(python_name(python, items.items[i]), name))
            return items.items[i + 1];
    return 0;
}

// PyTorch gives it as a warning, and Python keeps each warning's text in the module that it came from. With several
// there, nothing says which is this exception's.
struct frames forward_frames(const struct python *python, const struct python_calls *raised)
{
    static const char heading[] = "Traceback of forward call that caused the error:";
    uint64_t frame = raised->list.items->frame, count;
    struct python_objects warnings, key;
    const char *found = NULL;
    if (!text_starts(python_frame_module(python, frame), "torch.autograd") ||
        !python_items(python, global_find(python, frame, "__warningregistry__"), ENTRIES_MAX, &warnings, &count))
        return (struct frames){0};
    for (size_t i = 0; i < warnings.count; i += 2) {
        bool has_text = python_items(python, warnings.items[i], 1, &key, &count) && key.count;
        const char *text = has_text ? python_string(python, key.items[0], TEXT_CHARACTERS_MAX) : NULL;
        if (!text_contains(text, heading))
            continue;
        if (found)
            return (struct frames){0};
        found = text;
    }
    return frames_parse(python, found, heading);
}
