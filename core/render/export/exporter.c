#include "core/render/export/exporter.h"

#include "core/base/text.h"
#include "core/render/text.h"

// Sentry refuses an event of 1 MB, and the collector's file receiver cuts a line there.
enum { EXPORT_BYTES_MAX = 900 * 1000 };
enum { BRIEF_TEXT_MAX = 1000, BRIEF_LIST_MAX = 50 };

bool report_is_fatal(const struct report *report)
{
    return report->kind != KIND_ERROR && report->kind != KIND_SANITIZER && report->kind != KIND_HANG &&
           report->kind != KIND_DEADLOCK;
}

const struct frames *report_blamed_frames(const struct report *report)
{
    FOR_EACH (origin, &report->origins)
        if (report->culprit && report->culprit_index < 0 && frames_at_place(&origin->frames, report->culprit))
            return &origin->frames;
    return report_frames(report);
}

const char *report_plain_text(const struct report *report)
{
    struct buffer text = buffer_in(report->arena);
    render_text(report, (struct text_style){0}, &text);
    return text.text;
}

void json_set_unless_empty(json_t *object, const char *key, json_t *value)
{
    bool is_empty = !value || json_is_null(value) || (json_is_array(value) && !json_array_size(value)) ||
                    (json_is_object(value) && !json_object_size(value));
    if (is_empty)
        json_decref(value);
    else
        json_object_set_new(object, key, value);
}

static void text_limit(struct arena *arena, const char **text)
{
    *text = *text ? text_shorten(arena, *text, BRIEF_TEXT_MAX) : NULL;
}

static size_t count_cut(size_t count)
{
    return count < BRIEF_LIST_MAX ? count : BRIEF_LIST_MAX;
}

static void texts_limit(struct arena *arena, struct strings *texts)
{
    texts->count = count_cut(texts->count);
    FOR_EACH (text, texts)
        text_limit(arena, text);
}

static void frames_cut(struct frames *frames, struct origin *origin, void *argument)
{
    (void)origin;
    struct report *report = argument;
    size_t up_to_culprit =
        frames == report_frames(report) && report->culprit_index > 0 ? (size_t)report->culprit_index : 0;
    frames->count = up_to_culprit + count_cut(frames->count - up_to_culprit);
    FOR_EACH (frame, frames) {
        frame->source = NULL;
        frame->values.count = 0;
    }
}

// The culprit's own source and values stay.
static void report_abridge(struct report *report)
{
    struct arena *arena = report->arena;
    struct thread *crashed = report_thread(report);
    struct report_modules used = {0};
    report->threads = (struct threads){crashed, 1, 0};
    report_each_stack(report, frames_cut, report);
    FOR_EACH (module, &report->modules) {
        bool is_used = false;
        FOR_EACH (frame, &crashed->frames)
            is_used |= text_equal(frame->module, module->path);
        if (is_used)
            VECTOR_PUSH(arena, &used, *module);
    }
    report->modules = used;
    report->tags.count = count_cut(report->tags.count);
    FOR_EACH (tag, &report->tags)
        text_limit(arena, &tag->value);
    texts_limit(arena, &report->process.argv);
    texts_limit(arena, &report->details);
    if (report->source)
        texts_limit(arena, &report->source->lines);
    text_limit(arena, &report->message);
    text_limit(arena, &report->summary);
    report_note(report, "Parts of this report, such as other threads, were left out to fit the service's limit.");
}

void export_render(const struct exporter *exporter, const struct export_item *item, struct buffer *out)
{
    size_t start = out->length;
    exporter->render(item, out);
    if (out->length - start <= EXPORT_BYTES_MAX)
        return;
    buffer_cut(out, start);
    report_abridge(item->report);
    exporter->render(item, out);
}
