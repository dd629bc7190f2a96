#include "core/base/text.h"
#include "core/diagnose/claims.h"

#include <inttypes.h>
#include <string.h>

static const char *address_of(struct arena *arena, const char *expression)
{
    return !expression ? NULL : *expression == '*' ? expression + 1 : arena_printf(arena, "&%s", expression);
}

static const char *memory_text(struct arena *arena, uint64_t bytes)
{
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double size = (double)bytes / 1024;
    size_t unit = 0;
    for (; size >= 1024; unit++)
        size /= 1024;
    return bytes < 1024 ? text_count(arena, bytes, "byte") : arena_printf(arena, "%.4g %s", size, units[unit]);
}

static const char *number_text(struct arena *arena, struct amount number, const char *noun)
{
    if (!number.is_known)
        return NULL;
    if (text_equal(noun, "memory"))
        return memory_text(arena, (uint64_t)number.value);
    return noun ? text_count(arena, (uint64_t)number.value, noun) : arena_printf(arena, "%" PRId64, number.value);
}

// NULL if the finding lacks it.
static const char *datum_text(struct arena *arena, const struct finding *finding, const char *name, const char *noun)
{
    const char *bytes = (const char *)&finding->bytes.value;
    const char *const data[][2] = {
        {"access", finding->access ? access_vocabulary.words[finding->access] : "access"},
        {"article", finding->access ? "a" : "an"},
        {"expression", finding->expression},
        {"address_of", address_of(arena, finding->expression)},
        {"function", finding->function},
        {"name", finding->name},
        {"quote", finding->quote},
        {"file", finding->file},
        {"place", finding->place},
        {"remark", finding->remark},
        {"address", finding->address.is_known ? arena_printf(arena, "0x%" PRIx64, finding->address.value) : NULL},
        {"spelled_bytes", finding->bytes.is_known ? arena_strndup(arena, bytes, sizeof finding->bytes.value) : NULL},
        {"first_byte", arena_printf(arena, "0x%02x", (uint8_t)*bytes)},
        {"size", number_text(arena, finding->size, noun)},
        {"offset", number_text(arena, finding->offset, noun)},
        {"count", number_text(arena, finding->count, noun)},
        {"index", number_text(arena, finding->index, noun)},
        {"id", number_text(arena, finding->id, noun)},
        {"seconds", finding->seconds > 0 ? arena_printf(arena, "%g", finding->seconds) : NULL}};
    for (size_t i = 0; i < COUNT_OF(data); i++)
        if (text_equal(name, data[i][0]))
            return data[i][1];
    return NULL;
}

static const char *choice_fill(struct arena *arena, const char **at, const struct finding *finding);

// Reads up to the next '|' or ']' of its own, or the end.
static const char *alternative_fill(struct arena *arena, const char **at, const struct finding *finding)
{
    struct buffer out = buffer_in(arena);
    bool is_whole = true;
    while (!strchr("|]", **at)) {
        const char *start = (*at)++;
        if (*start == '[') {
            const char *chosen = choice_fill(arena, at, finding);
            buffer_add(&out, chosen ? chosen : "");
            ++*at;
        } else if (*start == '{') {
            struct strings parts = strings_split(arena, arena_strndup(arena, *at, strcspn(*at, "}")), ':');
            const char *datum = datum_text(arena, finding, parts.items[0], parts.count > 1 ? parts.items[1] : NULL);
            buffer_add(&out, datum ? datum : "");
            is_whole = is_whole && datum;
            *at = strchr(*at, '}') + 1;
        } else {
            buffer_add_bytes(&out, start, 1);
        }
    }
    return is_whole ? out.text : NULL;
}

static const char *choice_fill(struct arena *arena, const char **at, const struct finding *finding)
{
    const char *chosen = alternative_fill(arena, at, finding);
    while (**at == '|') {
        ++*at;
        const char *next = alternative_fill(arena, at, finding);
        chosen = chosen ? chosen : next;
    }
    return chosen;
}

const char *template_fill(struct arena *arena, const char *template, const struct finding *finding)
{
    return template ? choice_fill(arena, &template, finding) : NULL;
}
