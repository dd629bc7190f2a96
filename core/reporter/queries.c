// What a framework asks through faultline.h: an expanded message, the summary of an origin, or an export.
#include "core/attribute/attribute.h"
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/base/worker.h"
#include "core/diagnose/tags.h"
#include "core/report/json.h"
#include "core/reporter/conversation.h"
#include "core/runtime/shim/records.h"

#include <fcntl.h>
#include <limits.h>

enum { MESSAGE_MAX = 1 << 20, EXPORT_FRAMES = 10, EXPORT_FRAMEWORK_FRAMES = 2, OBJECTS_PER_DEADLINE = 1024 };

static const char *message_expand(struct examination *examination, const struct settings *settings, uint64_t address)
{
    const char *message = target_string(examination->target, examination->arena, address, MESSAGE_MAX);
    if (!message)
        return NULL;
    examine_tagged_objects(examination, message);
    analyze_frames(examination->report, settings);
    struct strings lines = {0};
    VECTOR_PUSH(examination->arena, &lines, "");
    const char *expanded = tags_expand(examination->report, message, &lines);
    lines.items[0] = expanded;
    return strings_join(examination->arena, &lines, "\n");
}

static struct origin *origin_resolve(struct examination *examination, const struct settings *settings, uint64_t address)
{
    struct report *report = examination->report;
    struct origin origin = {.role = ROLE_DEFINED};
    records_origin(examination, address, &origin);
    report->origins.count = 0;
    VECTOR_PUSH(examination->arena, &report->origins, origin);
    analyze_frames(report, settings);
    return report->origins.items;
}

static const char *origin_summarise(struct examination *examination, const struct origin *origin, uint64_t limit)
{
    struct strings lines = {0};
    FOR_EACH (frame, &origin->frames)
        if (frame->user && lines.count < limit)
            VECTOR_PUSH(examination->arena, &lines,
                        arena_printf(examination->arena, "%s (%s)",
                                     frame_place(examination->arena, frame, examination->target->start_directory),
                                     frame->function ? frame->function : "??"));
    return strings_join(examination->arena, &lines, "\n");
}

struct export
{
    struct examination *examination;
    struct table frames_by_origin, file_indexes;
    json_t *files;
};

static json_t *file_index(struct export *export, const char *file)
{
    void **slot = table_text_slot(export->examination->arena, &export->file_indexes, file);
    if (!*slot) {
        json_array_append_new(export->files, json_text(export->examination->arena, file));
        *slot = (void *)json_array_size(export->files);
    }
    return json_integer((json_int_t)*slot - 1);
}

// The members that all objects from one origin share, as JSON text. The frames run from the outside in.
static char *origin_members(struct export *export, const struct origin *origin)
{
    struct arena *arena = export->examination->arena;
    size_t defining = origin->culprit ? (size_t)(origin->culprit - origin->frames.items) : 0;
    size_t first = defining > EXPORT_FRAMEWORK_FRAMES ? defining - EXPORT_FRAMEWORK_FRAMES : 0;
    json_t *frames = json_array(), *contexts = json_array();
    for (size_t i = first; i < origin->frames.count && i < first + EXPORT_FRAMES; i++) {
        const struct frame *frame = &origin->frames.items[i];
        const char *file = frame->file ? frame->file : frame->module;
        json_array_insert_new(frames, 0,
                              json_pack("{so si so sb}", "file", file ? file_index(export, file) : json_null(), "line",
                                        frame->line, "function", json_text(arena, frame->function), "user",
                                        frame->user));
    }
    FOR_EACH (context, &origin->contexts)
        json_array_append_new(contexts, json_text(arena, context->text));
    struct buffer text = buffer_in(arena);
    json_finish(
        json_pack("{so so so}", "scope", json_text(arena, origin->scope), "contexts", contexts, "frames", frames),
        JSON_COMPACT | JSON_EMBED, &text);
    buffer_cut(&text, text.length - 1);
    return text.text;
}

// Returns the address of the next object, or 0.
static uint64_t object_export(struct export *export, const struct settings *settings, uint64_t address,
                              struct buffer *out)
{
    SCOPED_ARENA(arena);
    struct examination *examination = export->examination;
    struct named_object object;
    if (!records_object(examination->target, arena, address, &object))
        return 0;
    void **members = table_slot(examination->arena, &export->frames_by_origin, object.origin);
    if (!*members)
        *members = origin_members(export, origin_resolve(examination, settings, object.origin));
    json_t *inputs = json_array();
    FOR_EACH (input, &object.inputs)
        json_array_append_new(inputs, json_text(arena, *input));
    buffer_add(out, "{");
    json_finish(json_pack("{so so so}", "type", json_text(arena, object.type), "name", json_text(arena, object.name),
                          "inputs", inputs),
                JSON_COMPACT | JSON_EMBED, out);
    buffer_cut(out, out->length - 1);
    buffer_add(out, ",");
    buffer_add(out, *members);
    buffer_add(out, object.newer ? "},\n" : "}\n");
    return object.newer;
}

// Written as it goes: a million objects would not fit a JSON tree in any reasonable memory.
static bool objects_export(struct conversation *conversation, struct examination *examination, const char *path)
{
    struct arena *arena = examination->arena;
    struct wire_object_table table = {0};
    uint64_t table_address = records_process(examination->target).objects;
    int folder = open(path_folder(arena, path), O_PATH | O_DIRECTORY | O_CLOEXEC);
    descriptor_defer_close(arena, folder);
    struct draft_file file;
    if ((table_address && !target_read(examination->target, table_address, &table, sizeof table)) ||
        !draft_file_create(arena, folder, &file))
        return false;
    struct export export = {.examination = examination, .files = json_array()};
    struct buffer out = buffer_in(arena);
    buffer_add(&out, "{\"schema\":1,\"objects\":[\n");
    uint64_t done = 0;
    for (uint64_t address = table.oldest; address && done < table.count;) {
        address = object_export(&export, conversation->inspection.settings, address, &out);
        if (++done % OBJECTS_PER_DEADLINE == 0)
            conversation_restart_clock(conversation);
        if (out.length > WIRE_READ_MAX) {
            draft_file_write(&file, &out);
            buffer_cut(&out, 0);
        }
    }
    buffer_add(&out, "],\"files\":");
    json_finish(export.files, JSON_COMPACT, &out);
    buffer_add(&out, "}\n");
    draft_file_write(&file, &out);
    file.has_failed |= done != table.count;
    worker_commit();
    return draft_file_publish(&file, path_name(path));
}

bool serve_query(struct conversation *conversation)
{
    const struct wire_event *event = &conversation->event;
    const struct settings *settings = conversation->inspection.settings;
    struct examination examination = examination_start(&conversation->inspection, report_create(conversation->arena));
    examination.hides_names = false; // the answer goes back to the program that asked
    examine_exclusions(&examination);
    if (event->type == WIRE_EVENT_EXPORT) {
        const char *path = target_string(examination.target, examination.arena, event->subject, PATH_MAX);
        return path && objects_export(conversation, &examination, path);
    }
    const char *answer =
        event->type == WIRE_EVENT_EXPAND
            ? message_expand(&examination, settings, event->subject)
            : origin_summarise(&examination, origin_resolve(&examination, settings, event->subject), event->number);
    worker_commit();
    return answer && shim_tell(conversation->socket, WIRE_ANSWER, 0, answer);
}
