// From the saved form back to a report.
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/report/json.h"
#include "core/report/json_fields.h"
#include "core/report/json_notes.h"

#include <string.h>

static bool object_from_json(struct arena *arena, const struct field *fields, json_t *json, char *object,
                             struct error *error);

static bool vector_from_json(struct arena *arena, const struct field *field, json_t *json, void *at,
                             struct error *error)
{
    size_t count = json_array_size(json), size = field->type == TEXTS ? sizeof(char *) : field->size;
    char *items = arena_alloc(arena, count * size);
    memcpy(at, &(struct vector){items, count, count}, sizeof(struct vector));
    for (size_t i = 0; i < count; i++) {
        json_t *item = json_array_get(json, i);
        if (field->type == TEXTS && json_is_string(item))
            ((const char **)items)[i] = arena_strdup(arena, json_string_value(item));
        else if (field->type == TEXTS || !object_from_json(arena, field->members, item, items + i * size, error))
            return false;
    }
    return json_is_array(json);
}

static bool word_from_json(struct arena *arena, const struct field *field, json_t *json, char *object)
{
    void *at = object + field->offset, *other = object + field->other_offset;
    int value = vocabulary_find(field->vocabulary, json_string_value(json));
    if (value >= 0)
        *(int *)at = value;
    else
        *(const char **)other = arena_strdup(arena, json_string_value(json));
    return json_is_string(json);
}

static bool tags_from_json(struct arena *arena, json_t *json, struct report_tags *tags)
{
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
        const char *value = arena_strdup(arena, json_string_value(json_object_iter_value(at)));
        if (!value)
            return false;
        VECTOR_PUSH(arena, tags, {arena_strdup(arena, json_object_iter_key(at)), value});
    }
    return json_is_object(json);
}

static bool bytes_from_json(struct arena *arena, json_t *json, const char **bytes)
{
    const char *digits = json_string_value(json);
    size_t length = json_string_length(json);
    if (!digits || length % 2 || strspn(digits, "0123456789abcdef") != length)
        return false;
    char *decoded = arena_alloc(arena, length / 2 + 1);
    for (size_t i = 0; i < length / 2; i++)
        decoded[i] = (char)strtoul((char[]){digits[2 * i], digits[2 * i + 1], '\0'}, NULL, 16);
    *bytes = decoded;
    return true;
}

static bool bytes_list_from_json(struct arena *arena, json_t *json, struct strings *list)
{
    list->count = 0;
    for (size_t i = 0; i < json_array_size(json); i++)
        if (!bytes_from_json(arena, json_array_get(json, i), VECTOR_PUSH(arena, list, NULL)))
            return false;
    return json_is_array(json);
}

static bool field_from_json(struct arena *arena, const struct field *field, json_t *json, char *object,
                            struct error *error)
{
    void *at = object + field->offset;
    json_int_t number = json_integer_value(json);
    switch (field->type) {
    case WORD:
        return word_from_json(arena, field, json, object);
    case TEXT:
        *(const char **)at = arena_strdup(arena, json_string_value(json));
        return json_is_string(json);
    case INT:
    case INT_OR_NULL:
        *(int *)at = (int)number;
        return json_is_integer(json) && field_int_fits(number);
    case INT64:
        *(int64_t *)at = number;
        return json_is_integer(json) && number >= 0 && number < 1LL << 48;
    case FLAG:
        *(bool *)at = json_is_true(json);
        return json_is_boolean(json);
    case HEX:
        *(uint64_t *)at = json_is_string(json) ? strtoull(json_string_value(json), NULL, 16) : 0;
        return json_is_string(json);
    case NUMBER:
        *(struct amount *)at = KNOWN(number);
        return json_is_integer(json);
    case NUMBER_IN_HEX:
        *(struct amount *)at = KNOWN(json_is_string(json) ? strtoull(json_string_value(json), NULL, 16) : 0);
        return json_is_string(json);
    case TAGS:
        return tags_from_json(arena, json, at);
    case BYTES:
        return bytes_from_json(arena, json, at);
    case BYTES_LIST:
        return bytes_list_from_json(arena, json, at);
    case OBJECT:
        return object_from_json(arena, field->members, json, at, error);
    case OBJECT_POINTER:
        *(char **)at = arena_alloc(arena, field->size);
        return object_from_json(arena, field->members, json, *(char **)at, error);
    default:
        return vector_from_json(arena, field, json, at, error);
    }
}

static bool object_from_json(struct arena *arena, const struct field *fields, json_t *json, char *object,
                             struct error *error)
{
    for (const struct field *field = fields; field->name; field++) {
        if (field->type == MORE_FIELDS) {
            if (!object_from_json(arena, field->members, json, object, error))
                return false;
            continue;
        }
        json_t *value = json_object_get(json, field->name);
        if (!value || json_is_null(value) || field_from_json(arena, field, value, object, error))
            continue;
        if (!error->message[0]) // the innermost field is named
            error_set(error, "is damaged: \"%s\" holds the wrong sort of value", field->name);
        return false;
    }
    return json_is_object(json);
}

// Migrates a file from before `findings`, of which a hang's fingerprint needs one. Its sentences can no longer change.
static void released_findings_add(struct report *report)
{
    if (report->kind == KIND_HANG && text_starts(report->summary, "still waiting"))
        VECTOR_PUSH(report->arena, &report->findings,
                    {.fact = fact_vocabulary.words[FACT_WAITING], .text = report->summary});
}

static bool report_from_json(json_t *json, struct report *report, struct error *error)
{
    json_int_t schema = json_integer_value(json_object_get(json, "schema"));
    if (schema > REPORT_SCHEMA)
        return error_set(error, "has schema %lld, from a newer Faultline; this one reads up to %d", schema,
                         REPORT_SCHEMA);
    if (schema < 1 || !json_is_string(json_object_get(json, "kind")))
        return error_set(error, "is not a Faultline report");
    error->message[0] = '\0';
    if (!object_from_json(report->arena, report_fields, json, (char *)report, error))
        return false;
    if (!notes_from_json(json, report))
        return error_set(error, "is damaged: \"notes\" holds the wrong sort of value");
    if (!report->fingerprint || strlen(report->fingerprint) != 16 || !text_is_lower_hex(report->fingerprint))
        return error_set(error, "is damaged: its fingerprint is not 16 hex digits");
    if ((size_t)report->culprit_index >= report_frames(report)->count)
        report->culprit_index = -1;
    if (!json_object_get(json, "findings"))
        released_findings_add(report);
    return true;
}

struct report *report_parse(struct arena *arena, const char *text, size_t size, struct error *error)
{
    json_error_t problem;
    size_t mark = byte_order_mark_size(text);
    json_t *json = json_loadb(text + mark, size - mark, 0, &problem);
    if (!json) {
        bool is_cut = json_error_code(&problem) == json_error_premature_end_of_input;
        error_set(error, "is %s (line %d: %s)", is_cut ? "cut short" : "not JSON", problem.line, problem.text);
        return NULL;
    }
    struct report *report = report_create(arena);
    bool succeeded = report_from_json(json, report, error);
    json_decref(json);
    return succeeded ? report : NULL;
}

struct report *report_parse_head(struct arena *arena, const struct buffer *content)
{
    const char *text = content->text, *rest = strstr(text, ",\"culprit_index\":");
    bool is_whole_line = strchr(text, '\n') == text + content->length - 1 && text_ends(text, "]}\n");
    const char *head = rest && is_whole_line ? arena_printf(arena, "%.*s}", (int)(rest - text), text) : "";
    return strstr(head, ",\"origins\":") ? report_parse(arena, head, strlen(head), &(struct error){0}) : NULL;
}

struct report *report_parse_file(struct arena *arena, const char *path, const struct buffer *content,
                                 struct error *error)
{
    struct error cause;
    struct report *report = report_parse(arena, content->text, content->length, &cause);
    if (!report)
        error_set(error, "%s: %s", path, cause.message);
    return report;
}

struct report *report_load(struct arena *arena, const char *path, struct error *error)
{
    struct buffer content = buffer_in(arena);
    return file_read(path, REPORT_FILE_MAX, &content, error) ? report_parse_file(arena, path, &content, error) : NULL;
}

struct report *report_copy(struct arena *arena, const struct report *report)
{
    struct buffer text = buffer_in(report->arena);
    json_finish(report_to_json(report), JSON_COMPACT, &text);
    return report_parse(arena, text.text, text.length, &(struct error){0});
}
