// An envelope with one error event.
#include "core/base/signals.h"
#include "core/base/text.h"
#include "core/render/export/exporter.h"
#include "core/render/export/sentry_stack.h"
#include "core/render/text.h"

#include <string.h>

enum { NAME_MAX_BYTES = 199, ENVIRONMENT_MAX_BYTES = 64, THREADS_MAX = 100 };

// Sentry drops a name that is too long, or has one of the `refused` bytes or a control character.
static json_t *name_to_json(struct arena *arena, const char *name, size_t limit, const char *refused)
{
    if (!name || !*name)
        return NULL;
    char *fit = arena_strdup(arena, text_valid(arena, name));
    for (char *at = fit; *at; at++)
        if ((unsigned char)*at < ' ' || strchr(refused, *at))
            *at = '-';
    return json_text(arena, text_shorten(arena, fit, limit));
}

static json_t *tags_to_json(const struct report *report)
{
    struct arena *arena = report->arena;
    json_t *tags = json_object();
    json_set_unless_empty(tags, "program", name_to_json(arena, report_program_name(report), NAME_MAX_BYTES, ""));
    json_set_unless_empty(tags, "kind", name_to_json(arena, report_kind_word(report), NAME_MAX_BYTES, ""));
    json_set_unless_empty(tags, "test", name_to_json(arena, report->test, NAME_MAX_BYTES, ""));
    FOR_EACH (tag, &report->tags)
        json_set_unless_empty(tags, text_shorten(arena, text_valid(arena, tag->key), NAME_MAX_BYTES),
                              name_to_json(arena, tag->value, NAME_MAX_BYTES, ""));
    return tags;
}

static json_t *mechanism_to_json(const struct report *report)
{
    json_t *mechanism = json_pack("{ss}", "type", "faultline");
    int signal = report->signal ? signal_number(report->signal->name) : 0;
    if (report_is_fatal(report))
        json_object_set_new(mechanism, "handled", json_false());
    if (signal)
        json_object_set_new(mechanism, "meta",
                            json_pack("{s{si ss}}", "signal", "number", signal, "name", report->signal->name));
    return mechanism;
}

static json_t *exception_to_json(struct report *report)
{
    struct arena *arena = report->arena;
    const char *type = report->title ? report->title : report_kind_word(report);
    json_t *exception = json_pack("{so so}", "type", json_text(arena, type), "mechanism", mechanism_to_json(report));
    json_set_unless_empty(exception, "value", json_text(arena, report->summary));
    json_set_unless_empty(exception, "stacktrace", sentry_stack(report, report_blamed_frames(report)));
    if (report_thread(report)->tid > 0)
        json_object_set_new(exception, "thread_id", json_integer(report_thread(report)->tid));
    return json_pack("{s[o]}", "values", exception);
}

// The crashed thread's stack is the exception's.
static json_t *threads_to_json(const struct report *report)
{
    json_t *list = json_array(), *threads = json_object();
    FOR_EACH (thread, &report->threads) {
        if (thread->crashed ? thread->tid <= 0 : json_array_size(list) >= THREADS_MAX)
            continue;
        json_t *json = json_pack("{sb}", "crashed", thread->crashed);
        if (thread->tid > 0)
            json_object_set_new(json, "id", json_integer(thread->tid));
        json_set_unless_empty(json, "name", json_text(report->arena, thread->name));
        if (!thread->crashed)
            json_set_unless_empty(json, "stacktrace", sentry_stack(report, &thread->frames));
        json_array_append_new(list, json);
    }
    json_set_unless_empty(threads, "values", list);
    return threads;
}

static json_t *trail_to_json(const struct report *report)
{
    struct arena *arena = report->arena;
    struct strings lines = {0};
    FOR_EACH (step, &report->trail) {
        const char *text = step->text ? step->text : step->expression;
        VECTOR_PUSH(arena, &lines,
                    arena_printf(arena, "%s  %s",
                                 trail_step_label(arena, report, step, report->process.start_directory),
                                 text ? text : ""));
    }
    return json_texts(arena, &lines);
}

static json_t *origins_to_json(const struct report *report)
{
    struct arena *arena = report->arena;
    struct strings lines = {0};
    FOR_EACH (origin, &report->origins) {
        const char *role = origin->role == ROLE_OTHER ? origin->other_role : role_vocabulary.words[origin->role];
        const struct frame *place = origin->culprit;
        if (role && place)
            VECTOR_PUSH(arena, &lines,
                        arena_printf(arena, "%s at %s%s%s", role,
                                     frame_place(arena, place, report->process.start_directory),
                                     place->function ? ", in " : "", place->function ? place->function : ""));
    }
    return json_texts(arena, &lines);
}

// What Sentry has no field for. It shows each context as a table.
static json_t *contexts_to_json(const struct report *report)
{
    struct arena *arena = report->arena;
    const struct report_process *process = &report->process;
    json_t *own = json_object(), *command = json_object(), *contexts = json_object();
    json_set_unless_empty(own, "lead", json_text(arena, report_lead(arena, report)));
    json_set_unless_empty(own, "expression", json_text(arena, report->expression));
    json_set_unless_empty(own, "message", json_text(arena, report->message));
    json_set_unless_empty(own, "exception_type", json_text(arena, report->exception_type));
    json_set_unless_empty(own, "trail", trail_to_json(report));
    json_set_unless_empty(own, "origins", origins_to_json(report));
    json_set_unless_empty(own, "hints", json_texts(arena, &report->hints));
    if (report->count > 1)
        json_object_set_new(own, "count", json_integer(report->count));
    if (process->pid > 0)
        json_object_set_new(command, "pid", json_integer(process->pid));
    json_set_unless_empty(command, "executable", json_text(arena, process->executable));
    json_set_unless_empty(command, "argv", json_texts(arena, &process->argv));
    json_set_unless_empty(command, "cwd", json_text(arena, process->cwd));
    json_set_unless_empty(contexts, "faultline", own);
    json_set_unless_empty(contexts, "process", command);
    return contexts;
}

static json_t *event_to_json(const struct export_item *item)
{
    struct report *report = item->report;
    struct arena *arena = report->arena;
    json_t *event = json_pack("{ss ss ss s[s] s{ss ss}}", "event_id", item->id, "platform", "native", "level",
                              report_is_fatal(report) ? "fatal" : "error", "fingerprint", report->fingerprint, "sdk",
                              "name", "faultline.native", "version", FAULTLINE_VERSION);
    json_t *debug_meta = json_object();
    if (time_parse(report->time))
        json_object_set_new(event, "timestamp", json_text(arena, report->time));
    json_set_unless_empty(event, "server_name", json_text(arena, report->host));
    json_set_unless_empty(event, "release", name_to_json(arena, report->release, NAME_MAX_BYTES, "/\\"));
    json_set_unless_empty(event, "environment",
                          name_to_json(arena, report->environment, ENVIRONMENT_MAX_BYTES, "/\\ "));
    json_set_unless_empty(event, "tags", tags_to_json(report));
    json_set_unless_empty(event, "exception", exception_to_json(report));
    json_set_unless_empty(event, "threads", threads_to_json(report));
    json_set_unless_empty(event, "contexts", contexts_to_json(report));
    // Sentry's default scrubber erases any string that has a word such as "token" in it, except the message.
    const char *printed = text_trim(arena, report_plain_text(report));
    struct strings lines = strings_split(arena, printed, '\n');
    json_set_unless_empty(event, "logentry", json_pack("{so}", "formatted", json_text(arena, printed)));
    json_set_unless_empty(event, "extra", json_pack("{so}", "report", json_texts(arena, &lines)));
    json_set_unless_empty(debug_meta, "images", sentry_images(report));
    json_set_unless_empty(event, "debug_meta", debug_meta);
    return event;
}

static void envelope_render(const struct export_item *item, struct buffer *out)
{
    struct buffer event = buffer_in(item->report->arena);
    json_finish(event_to_json(item), JSON_COMPACT, &event);
    buffer_printf(out, "{\"event_id\":\"%s\"}\n{\"type\":\"event\",\"length\":%zu}\n", item->id,
                  event.length - strlen("\n"));
    buffer_add_bytes(out, event.text, event.length);
}

const struct exporter sentry_exporter = {".envelope", envelope_render};
