#include "core/diagnose/tags.h"

#include "core/base/buffer.h"
#include "core/base/text.h"
#include "core/report/tag.h"

enum { INPUTS_SHOWN_MAX = 10 };

static const struct origin *object_named(const struct report *report, const char *name)
{
    FOR_EACH (origin, &report->origins)
        if (!origin->is_pushed && origin->role == ROLE_DEFINED && text_equal(origin->name, name))
            return origin;
    return NULL;
}

static const char *place_of(const struct report *report, const struct frame *frame)
{
    return frame ? frame_place(report->arena, frame, report->process.start_directory) : "a place outside your code";
}

static void followers_add(const struct report *report, const struct origin *object, struct strings *followers)
{
    struct arena *arena = report->arena;
    struct strings places = {0}, inputs = {0};
    FOR_EACH (input, &report->origins) {
        const char *place = text_equal(input->input_of, object->name) ? place_of(report, input->culprit) : NULL;
        if (!place || strings_contain(&places, place))
            continue;
        VECTOR_PUSH(arena, &places, place);
        if (places.count <= INPUTS_SHOWN_MAX)
            VECTOR_PUSH(arena, &inputs, arena_printf(arena, "%s (defined at %s)", input->name, place));
    }
    if (places.count > inputs.count)
        VECTOR_PUSH(arena, &inputs, text_count(arena, places.count - inputs.count, "more place"));
    if (inputs.count)
        strings_add_once(arena, followers,
                         arena_printf(arena, "Inputs of %s: %s", object->name, strings_join(arena, &inputs, ", ")));
    if (object->scope)
        strings_add_once(arena, followers, arena_printf(arena, "Scope of %s: %s", object->name, object->scope));
    FOR_EACH (context, &object->contexts)
        strings_add_once(arena, followers,
                         arena_printf(arena, "Context of %s: %s (entered at %s)", object->name, context->text,
                                      place_of(report, context->culprit)));
    if (!object->contexts.count)
        strings_add_once(arena, followers,
                         arena_printf(arena, "No context was active when %s was defined.", object->name));
}

const char *tags_expand(const struct report *report, const char *text, struct strings *followers)
{
    if (!text)
        return NULL;
    struct buffer out = buffer_in(report->arena);
    for (struct tag tag; tag_find(report->arena, text, &tag); text = tag.end) {
        const struct origin *object = object_named(report, arena_printf(report->arena, "%s %s", tag.type, tag.name));
        buffer_add_bytes(&out, text, (size_t)((object ? tag.start : tag.end) - text));
        if (object) {
            buffer_printf(&out, "%s (defined at %s)", object->name, place_of(report, object->culprit));
            followers_add(report, object, followers);
        }
    }
    buffer_add(&out, text);
    return out.text;
}
