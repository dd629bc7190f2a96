#include "core/render/export/sentry_stack.h"

#include "core/base/path.h"
#include "core/base/text.h"
#include "core/render/export/exporter.h"
#include "core/render/text.h"

#include <inttypes.h>
#include <string.h>

// Sentry keeps no more frames than this.
enum { FRAMES_MAX = 250, UUID_DIGITS = 32 };

static json_t *address_to_json(uint64_t address)
{
    return json_sprintf("0x%" PRIx64, address);
}

static void source_add(struct arena *arena, json_t *json, const struct excerpt *source, int line)
{
    if (!excerpt_line(source, line))
        return;
    size_t before = (size_t)(line - source->first_line);
    const char **lines = source->lines.items;
    json_set_unless_empty(json, "pre_context", json_texts(arena, &(struct strings){lines, before, 0}));
    json_set_unless_empty(json, "context_line", json_text(arena, lines[before]));
    json_set_unless_empty(
        json, "post_context",
        json_texts(arena, &(struct strings){lines + before + 1, source->lines.count - before - 1, 0}));
}

// Of two variables with one name, the first is the one that the line sees.
static json_t *values_to_json(struct arena *arena, const struct report_values *values)
{
    json_t *json = json_object();
    FOR_EACH (value, values) {
        const char *remark = value_remark(arena, value), *text = value->text ? value->text : remark;
        const char *name = value->name ? text_valid(arena, value->name) : NULL;
        if (name && !json_object_get(json, name))
            json_set_unless_empty(
                json, name,
                json_text(arena, value->text && remark ? arena_printf(arena, "%s %s", text, remark) : text));
    }
    return json;
}

// Sentry resolves each frame that has an address, which would replace our lines and repeat inlined calls. So only a
// frame without a line has one.
static void address_add(json_t *json, const struct report *report, const struct frame *frame)
{
    const struct report_module *module = report_module_of(report, frame);
    if (frame->file || frame->inlined)
        return;
    if (module)
        json_object_set_new(json, "instruction_addr",
                            address_to_json(module->start - module->linked_start + frame->offset));
    else if (!frame->function)
        json_object_set_new(json, "instruction_addr", address_to_json(frame->address));
}

static json_t *frame_to_sentry(const struct report *report, const struct frame *frame, bool is_culprit)
{
    struct arena *arena = report->arena;
    json_t *json = json_pack("{sb}", "in_app", frame->user && !frame->helper);
    json_set_unless_empty(json, "function", json_text(arena, frame->function));
    json_set_unless_empty(json, "package", json_text(arena, frame->module));
    if (frame->file) {
        json_set_unless_empty(json, "filename",
                              json_text(arena, path_relative(report->process.start_directory, frame->file)));
        json_set_unless_empty(json, "abs_path", json_text(arena, frame->file));
    }
    if (frame->line > 0)
        json_object_set_new(json, "lineno", json_integer(frame->line));
    if (frame->column > 0)
        json_object_set_new(json, "colno", json_integer(frame->column));
    if (frame_is_script(frame))
        json_object_set_new(json, "platform", json_string(frame->language));
    address_add(json, report, frame);
    source_add(arena, json, is_culprit && report->source ? report->source : frame->source, frame->line);
    json_set_unless_empty(json, "vars",
                          values_to_json(arena, is_culprit && report->values.count ? &report->values : &frame->values));
    return json;
}

// The culprit's index among these frames, or SIZE_MAX.
static size_t culprit_find(const struct report *report, const struct frames *frames)
{
    if (!report->culprit || frames != report_blamed_frames(report))
        return SIZE_MAX;
    if (report->culprit_index >= 0)
        return (size_t)report->culprit_index;
    const struct frame *same = frames_at_place(frames, report->culprit);
    return same ? (size_t)(same - frames->items) : SIZE_MAX;
}

json_t *sentry_stack(const struct report *report, const struct frames *frames)
{
    if (!frames->count)
        return NULL;
    size_t culprit = culprit_find(report, frames);
    size_t start = culprit != SIZE_MAX && culprit >= FRAMES_MAX ? culprit + 1 - FRAMES_MAX : 0;
    size_t end = start + FRAMES_MAX < frames->count ? start + FRAMES_MAX : frames->count;
    json_t *list = json_array();
    for (size_t i = end; i-- > start;) // from the outermost
        json_array_append_new(list, frame_to_sentry(report, &frames->items[i], i == culprit));
    return json_pack("{so ss}", "frames", list, "instruction_addr_adjustment", "none");
}

// The first 16 bytes of the build id, as a UUID whose first three fields are little-endian.
static json_t *debug_id_of(const char *build_id)
{
    char id[UUID_DIGITS + 1] = "00000000000000000000000000000000";
    memcpy(id, build_id, strnlen(build_id, UUID_DIGITS));
    return json_sprintf("%.2s%.2s%.2s%.2s-%.2s%.2s-%.2s%.2s-%.4s-%s", id + 6, id + 4, id + 2, id, id + 10, id + 8,
                        id + 14, id + 12, id + 16, id + 20);
}

// In the form that Sentry's Rust library sends. The server takes type "elf" too, but sentry-cli refuses it.
json_t *sentry_images(const struct report *report)
{
    json_t *images = json_array();
    FOR_EACH (module, &report->modules) {
        const char *build_id = module->build_id;
        if (!module->path || !text_is_lower_hex(build_id) || module->end <= module->start)
            continue;
        json_array_append_new(images, json_pack("{ss so ss so so sI so}", "type", "symbolic", "name",
                                                json_text(report->arena, module->path), "code_id", build_id, "id",
                                                debug_id_of(build_id), "image_addr", address_to_json(module->start),
                                                "image_size", (json_int_t)((module->end - module->start) & INT64_MAX),
                                                "image_vmaddr", address_to_json(module->linked_start)));
    }
    return images;
}
