#include "core/report/json.h"

#include "core/base/text.h"
#include "core/report/json_fields.h"
#include "core/report/json_notes.h"

#include <inttypes.h>
#include <string.h>

json_t *json_text(struct arena *arena, const char *text)
{
    json_t *json = text ? json_string(text_valid(arena, text)) : NULL;
    return json ? json : json_null();
}

json_t *json_texts(struct arena *arena, const struct strings *texts)
{
    json_t *array = json_array();
    FOR_EACH (text, texts)
        json_array_append_new(array, json_text(arena, *text));
    return array;
}

static json_t *object_to_json(struct arena *arena, const struct field *fields, const char *object);

static json_t *vector_to_json(struct arena *arena, const struct field *field, const void *at)
{
    struct vector vector;
    memcpy(&vector, at, sizeof vector);
    json_t *array = json_array();
    for (size_t i = 0; i < vector.count; i++)
        json_array_append_new(array, object_to_json(arena, field->members, (char *)vector.items + i * field->size));
    return array;
}

static json_t *tags_to_json(struct arena *arena, const struct report_tags *tags)
{
    json_t *json = json_object();
    FOR_EACH (tag, tags)
        json_object_set_new(json, text_valid(arena, tag->key), json_text(arena, tag->value));
    return json;
}

static bool is_utf8(struct arena *arena, const char *text)
{
    return !text || text_equal(text_valid(arena, text), text);
}

static json_t *bytes_to_json(struct arena *arena, const char *bytes)
{
    struct buffer digits = buffer_in(arena);
    for (const char *at = bytes; *at; at++)
        buffer_printf(&digits, "%02x", (uint8_t)*at);
    return json_string(digits.text);
}

static json_t *bytes_list_to_json(struct arena *arena, const struct strings *list)
{
    json_t *array = json_array();
    if (is_utf8(arena, strings_join(arena, list, " ")))
        return array;
    FOR_EACH (bytes, list)
        json_array_append_new(array, bytes_to_json(arena, *bytes));
    return array;
}

// A number that the loader would refuse is saved as unknown, so that the rest of the report still opens.
static json_t *int_to_json(const struct field *field, int number)
{
    bool is_unknown = !field_int_fits(number) || (field->type == INT_OR_NULL && !number);
    return is_unknown ? json_null() : json_integer(number);
}

static json_t *number_to_json(const struct field *field, const struct amount *number)
{
    if (!number->is_known)
        return json_null();
    return field->type == NUMBER ? json_integer(number->value) : json_sprintf("0x%" PRIx64, number->value);
}

static json_t *field_to_json(struct arena *arena, const struct field *field, const char *object)
{
    const void *at = object + field->offset, *other = object + field->other_offset;
    switch (field->type) {
    case WORD:
        return json_text(arena,
                         *(const int *)at ? field->vocabulary->words[*(const int *)at] : *(const char *const *)other);
    case TEXT:
        return json_text(arena, *(const char *const *)at);
    case INT:
    case INT_OR_NULL:
        return int_to_json(field, *(const int *)at);
    case INT64:
        return json_integer(*(const int64_t *)at);
    case FLAG:
        return json_boolean(*(const bool *)at);
    case HEX:
        return json_sprintf("0x%" PRIx64, *(const uint64_t *)at);
    case NUMBER:
    case NUMBER_IN_HEX:
        return number_to_json(field, at);
    case TEXTS:
        return json_texts(arena, at);
    case TAGS:
        return tags_to_json(arena, at);
    case BYTES:
        return is_utf8(arena, *(const char *const *)at) ? json_null() : bytes_to_json(arena, *(const char *const *)at);
    case BYTES_LIST:
        return bytes_list_to_json(arena, at);
    case OBJECT:
        return object_to_json(arena, field->members, at);
    case OBJECT_POINTER:
        return object_to_json(arena, field->members, *(const char *const *)at);
    default:
        return vector_to_json(arena, field, at);
    }
}

static bool json_is_empty(const json_t *json)
{
    return !json_is_string(json) && !json_is_object(json) && !json_is_true(json) && !json_integer_value(json) &&
           !json_array_size(json);
}

static void fields_add(struct arena *arena, const struct field *fields, const char *object, json_t *json)
{
    for (const struct field *field = fields; field->name; field++) {
        if (field->type == MORE_FIELDS) {
            fields_add(arena, field->members, object, json);
            continue;
        }
        json_t *value = field_to_json(arena, field, object);
        if (field->is_optional && (field->type == NUMBER ? json_is_null(value) : json_is_empty(value)))
            json_decref(value);
        else
            json_object_set_new_nocheck(json, field->name, value);
    }
}

static json_t *object_to_json(struct arena *arena, const struct field *fields, const char *object)
{
    if (!object)
        return json_null();
    json_t *json = json_object();
    fields_add(arena, fields, object, json);
    return json;
}

json_t *report_to_json(const struct report *report)
{
    json_t *json = object_to_json(report->arena, report_fields, (const char *)report);
    notes_to_json(report, json);
    return json;
}

json_t *frame_to_json(struct arena *arena, const struct frame *frame)
{
    return object_to_json(arena, frame_fields, (const char *)frame);
}

static int json_piece_add(const char *bytes, size_t size, void *out)
{
    buffer_add_bytes(out, bytes, size);
    return 0;
}

void json_finish(json_t *json, size_t flags, struct buffer *out)
{
    size_t start = out->length;
    json_dump_callback(json, json_piece_add, out, flags);
    // Both can occur only inside strings. A CI runner takes the first for a command, wherever it stands in a line.
    if (strstr(out->text + start, "##[") || strchr(out->text + start, '\x7f')) {
        const char *safe = text_replace(out->arena, text_replace(out->arena, out->text + start, "##[", "#\\u0023["),
                                        "\x7f", "\\u007f");
        buffer_cut(out, start);
        buffer_add(out, safe);
    }
    buffer_add(out, "\n");
    json_decref(json);
}
