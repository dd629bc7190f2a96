#include "core/report/texts.h"

#include "core/base/table.h"
#include "core/report/json_fields.h"

#include <string.h>

struct text_walk {
    text_visitor *visit;
    void *argument;
    struct arena *arena;
    struct table seen_values; // the culprit's values are its frame's too
};

static void text_visit(struct text_walk *walk, const char **text, enum text_sort sort)
{
    if (!*text)
        return;
    void **seen = sort == TEXT_VALUE ? table_slot(walk->arena, &walk->seen_values, (uintptr_t)text) : &(void *){NULL};
    if (!*seen)
        walk->visit(*seen = text, sort, walk->argument);
}

static void object_walk(struct text_walk *walk, const struct field *fields, char *object);

static void field_walk(struct text_walk *walk, const struct field *field, char *object)
{
    void *at = object + field->offset;
    struct vector vector;
    switch (field->type) {
    case TEXT:
        text_visit(walk, at, field->text_sort);
        break;
    case TEXTS:
        FOR_EACH (text, (struct strings *)at)
            text_visit(walk, text, field->text_sort);
        break;
    case TAGS:
        FOR_EACH (tag, (struct report_tags *)at)
            text_visit(walk, &tag->value, field->text_sort);
        break;
    case OBJECT:
    case MORE_FIELDS:
        object_walk(walk, field->members, at);
        break;
    case OBJECT_POINTER:
        object_walk(walk, field->members, *(char **)at);
        break;
    case OBJECTS:
        memcpy(&vector, at, sizeof vector);
        for (size_t i = 0; i < vector.count; i++)
            object_walk(walk, field->members, (char *)vector.items + i * field->size);
        break;
    default:
        break;
    }
}

static void object_walk(struct text_walk *walk, const struct field *fields, char *object)
{
    for (const struct field *field = fields; object && field->name; field++)
        field_walk(walk, field, object);
}

void report_each_text(struct report *report, text_visitor *visit, void *argument)
{
    SCOPED_ARENA(arena);
    struct text_walk walk = {visit, argument, arena, {0}};
    object_walk(&walk, report_fields, (char *)report);
    FOR_EACH (note, &report->notes)
        text_visit(&walk, &note->text, TEXT_PROSE);
}
