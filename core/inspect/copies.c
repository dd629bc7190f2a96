#include "core/inspect/copies.h"

#include "core/base/text.h"

#include <string.h>

// A shorter secret is alike by chance too often. One of middling length must stand alone.
enum { SECRET_BYTES_MIN = 4, ANYWHERE_BYTES_MIN = 8, SECRETS_MAX = 256 };

struct masking {
    struct arena *arena;
    const struct strings *secrets;
};

static const char *copy_find(const char *text, const char *secret)
{
    if (strlen(secret) < SECRET_BYTES_MIN || text_equal(secret, MASK))
        return NULL;
    return strlen(secret) < ANYWHERE_BYTES_MIN ? text_word(text, secret) : strstr(text, secret);
}

static const char *copies_replace(struct arena *arena, const char *text, const char *secret)
{
    if (!copy_find(text, secret))
        return text;
    struct buffer out = buffer_in(arena);
    for (const char *copy; (copy = copy_find(text, secret)); text = copy + strlen(secret)) {
        buffer_add_bytes(&out, text, (size_t)(copy - text));
        buffer_add(&out, MASK);
    }
    buffer_add(&out, text);
    return out.text;
}

static void text_mask(const struct masking *masking, const char **text)
{
    for (size_t i = 0; *text && i < masking->secrets->count && i < SECRETS_MAX; i++)
        *text = copies_replace(masking->arena, *text, masking->secrets->items[i]);
}

static void values_mask(const struct masking *masking, struct report_values *values)
{
    FOR_EACH (value, values)
        text_mask(masking, &value->text);
}

static void stack_mask(struct frames *frames, struct origin *origin, void *masking)
{
    (void)origin;
    FOR_EACH (frame, frames)
        values_mask(masking, &frame->values);
}

void secret_copies_mask(struct report *report, const struct strings *secrets)
{
    struct masking masking = {report->arena, secrets};
    if (!secrets->count)
        return;
    text_mask(&masking, &report->summary);
    text_mask(&masking, &report->message);
    text_mask(&masking, &report->why);
    FOR_EACH (detail, &report->details)
        text_mask(&masking, detail);
    FOR_EACH (word, &report->process.argv)
        if (word > report->process.argv.items)
            text_mask(&masking, word);
    values_mask(&masking, &report->values);
    FOR_EACH (step, &report->trail)
        values_mask(&masking, &step->arguments);
    FOR_EACH (origin, &report->origins) {
        text_mask(&masking, &origin->name);
        text_mask(&masking, &origin->scope);
        FOR_EACH (context, &origin->contexts)
            text_mask(&masking, &context->text);
    }
    report_each_stack(report, stack_mask, &masking);
}
