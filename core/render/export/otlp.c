// An ExportLogsServiceRequest with one record, in OTLP's JSON. Attributes are gathered as plain JSON, then converted.
#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/render/export/exporter.h"
#include "core/report/store.h"

#include <inttypes.h>

enum { SEVERITY_ERROR = 17, SEVERITY_FATAL = 21 };

static json_t *any_value_of(json_t *plain);

// A list of KeyValue. Null has no place in it.
static json_t *key_values_of(json_t *object)
{
    json_t *list = json_array();
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        if (!json_is_null(json_object_iter_value(at)))
            json_array_append_new(list, json_pack("{ss so}", "key", json_object_iter_key(at), "value",
                                                  any_value_of(json_object_iter_value(at))));
    return list;
}

// Protobuf's JSON has 64-bit integers as strings.
static json_t *any_value_of(json_t *plain)
{
    if (json_is_string(plain))
        return json_pack("{sO}", "stringValue", plain);
    if (json_is_integer(plain))
        return json_pack("{so}", "intValue", json_sprintf("%" JSON_INTEGER_FORMAT, json_integer_value(plain)));
    if (json_is_boolean(plain))
        return json_pack("{sO}", "boolValue", plain);
    if (json_is_object(plain))
        return json_pack("{s{so}}", "kvlistValue", "values", key_values_of(plain));
    json_t *values = json_array();
    for (size_t i = 0; i < json_array_size(plain); i++)
        json_array_append_new(values, any_value_of(json_array_get(plain, i)));
    return json_pack("{s{so}}", "arrayValue", "values", values);
}

static json_t *attributes_finish(json_t *plain)
{
    json_t *list = key_values_of(plain);
    json_decref(plain);
    return list;
}

static void number_set(json_t *object, const char *key, int number)
{
    if (number > 0)
        json_object_set_new(object, key, json_integer(number));
}

static const char *executable_build_id(const struct report *report)
{
    FOR_EACH (module, &report->modules)
        if (text_equal(module->path, report->process.executable))
            return module->build_id;
    return NULL;
}

// Tags come last, so that one such as service.name takes the place of ours.
static json_t *resource_attributes(const struct report *report)
{
    struct arena *arena = report->arena;
    const struct report_process *process = &report->process;
    bool is_named = process->executable || process->argv.count;
    json_t *plain = json_object();
    json_set_unless_empty(plain, "service.name",
                          json_text(arena, is_named ? report_program_name(report) : "unknown_service"));
    json_set_unless_empty(plain, "service.version", json_text(arena, report->release));
    json_set_unless_empty(plain, "deployment.environment.name", json_text(arena, report->environment));
    json_set_unless_empty(plain, "host.name", json_text(arena, report->host));
    number_set(plain, "process.pid", process->pid);
    json_set_unless_empty(plain, "process.executable.path",
                          json_text(arena, text_starts(process->executable, "/") ? process->executable : NULL));
    json_set_unless_empty(plain, "process.executable.build_id.gnu", json_text(arena, executable_build_id(report)));
    json_set_unless_empty(plain, "process.command_args", json_texts(arena, &process->argv));
    json_set_unless_empty(plain, "process.working_directory", json_text(arena, process->cwd));
    FOR_EACH (tag, &report->tags)
        json_set_unless_empty(plain, text_valid(arena, tag->key), json_text(arena, tag->value));
    return attributes_finish(plain);
}

// The saved report's own fields, where the conventions have no name for them.
static void own_attributes_add(struct report *report, json_t *plain)
{
    static const char *const names[] = {"fingerprint", "kind",   "count", "expression", "message", "signal",
                                        "source",      "values", "trail", "origins",    "hints",   "modules"};
    size_t crashed = (size_t)(report_thread(report) - report->threads.items);
    json_t *saved = report_to_json(report), *thread = json_array_get(json_object_get(saved, "threads"), crashed);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        json_set_unless_empty(plain, arena_printf(report->arena, "faultline.%s", names[i]),
                              json_incref(json_object_get(saved, names[i])));
    json_set_unless_empty(plain, "faultline.frames", json_incref(json_object_get(thread, "frames")));
    json_decref(saved);
}

static json_t *record_attributes(const struct export_item *item, const char *text)
{
    struct report *report = item->report;
    struct arena *arena = report->arena;
    const struct frame *culprit = report->culprit;
    const struct thread *thread = report_thread(report);
    json_t *plain = json_pack("{ss}", "log.record.uid", item->id);
    json_set_unless_empty(plain, "exception.type",
                          json_text(arena, report->exception_type ? report->exception_type : report_kind_word(report)));
    json_set_unless_empty(plain, "exception.message", json_text(arena, report->summary));
    json_set_unless_empty(plain, "exception.stacktrace", json_text(arena, text));
    if (culprit) {
        json_set_unless_empty(plain, "code.function.name", json_text(arena, culprit->function));
        json_set_unless_empty(plain, "code.file.path", json_text(arena, culprit->file));
        number_set(plain, "code.line.number", culprit->line);
        number_set(plain, "code.column.number", culprit->column);
    }
    number_set(plain, "thread.id", thread->tid);
    json_set_unless_empty(plain, "thread.name", json_text(arena, thread->name));
    json_set_unless_empty(plain, "test.case.name", json_text(arena, report->test));
    own_attributes_add(report, plain);
    return attributes_finish(plain);
}

static json_t *record_to_json(const struct export_item *item)
{
    const struct report *report = item->report;
    const char *text = report_plain_text(report);
    bool is_fatal = report_is_fatal(report);
    time_t seconds = time_parse(report->time);
    json_t *record =
        json_pack("{so so si ss ss s{so}}", "attributes", record_attributes(item, text), "observedTimeUnixNano",
                  json_sprintf("%" PRId64, item->saved_ns > 0 ? item->saved_ns : 0), "severityNumber",
                  is_fatal ? SEVERITY_FATAL : SEVERITY_ERROR, "severityText", is_fatal ? "FATAL" : "ERROR", "eventName",
                  "exception", "body", "stringValue", json_text(report->arena, text));
    if (seconds && seconds < INT64_MAX / NS_PER_SECOND)
        json_object_set_new(record, "timeUnixNano", json_sprintf("%lld", seconds * NS_PER_SECOND));
    return record;
}

// The record's id comes first: the collector tells files apart by their first 1,000 bytes.
static void request_render(const struct export_item *item, struct buffer *out)
{
    json_t *scope_logs = json_pack("{s{ss ss} s[o]}", "scope", "name", "faultline", "version", FAULTLINE_VERSION,
                                   "logRecords", record_to_json(item));
    json_finish(json_pack("{s[{s[o] s{so}}]}", "resourceLogs", "scopeLogs", scope_logs, "resource", "attributes",
                          resource_attributes(item->report)),
                JSON_COMPACT, out);
}

const struct exporter otlp_exporter = {OTLP_ENDING, request_render};
