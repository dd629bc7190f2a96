#include "config/options.h"
#include "core/attribute/attribute.h"

void analyze_labels(struct report *report, const struct settings *settings)
{
    struct arena *arena = report->arena;
    struct table positions = {0}; // plus one
    report->host = settings->host ? settings->host : report->host;
    report->written_by = "faultline " FAULTLINE_VERSION;
    report->release = settings->release;
    report->environment = settings->environment;
    report->tags.count = 0;
    FOR_EACH (text, &settings->tags) {
        size_t length = tag_key_length(*text);
        const char *key = arena_strndup(arena, *text, length);
        void **position = table_text_slot(arena, &positions, key);
        if (!*position) {
            VECTOR_PUSH(arena, &report->tags, {.key = key});
            *position = (void *)report->tags.count;
        }
        report->tags.items[(size_t)*position - 1].value = *text + length + 1;
    }
}
