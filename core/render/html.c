// One page that needs no other file.
#include "core/base/text.h"
#include "core/render/causes.h"
#include "preload/wire/embed.h"

#include <inttypes.h>
#include <string.h>

enum { OPEN_CAUSES = 3, TESTS_SHOWN = 100 };

EMBED_TEXT(html_page, "core/render/page.html");

static const char *escape(struct arena *arena, const char *text)
{
    return markup_escape(arena, text_printable(arena, text_replace(arena, text ? text : "", "\t", "    ")));
}

static void marked_line_add(struct arena *arena, const struct excerpt *source, const char *line, struct buffer *out)
{
    size_t start = source->mark_column > 0 ? strnlen(line, (size_t)source->mark_column - 1) : strlen(line);
    size_t length = source->mark_length > 0 ? strnlen(line + start, (size_t)source->mark_length) : 0;
    buffer_add(out, escape(arena, arena_strndup(arena, line, start)));
    if (length)
        buffer_printf(out, "<mark>%s</mark>", escape(arena, arena_strndup(arena, line + start, length)));
    buffer_add(out, escape(arena, line + start + length));
}

static void source_add(struct arena *arena, const struct excerpt *source, int marked_line, struct buffer *out)
{
    if (!excerpt_line(source, marked_line))
        return;
    buffer_add(out, "<pre>");
    for (size_t i = 0; i < source->lines.count; i++) {
        int number = source->first_line + (int)i;
        buffer_printf(out, "<span class=\"dim\">%5d | </span>", number);
        if (number == marked_line)
            marked_line_add(arena, source, source->lines.items[i], out);
        else
            buffer_add(out, escape(arena, source->lines.items[i]));
        buffer_add(out, "\n");
    }
    buffer_add(out, "</pre>\n");
}

static void values_add(struct arena *arena, const struct report_values *values, struct buffer *out)
{
    if (!values->count)
        return;
    buffer_add(out, "<dl class=\"values\">\n");
    FOR_EACH (value, values)
        buffer_printf(out, "<dt>%s</dt><dd>%s <span class=\"dim\">%s</span></dd>\n", escape(arena, value->name),
                      escape(arena, value->text), escape(arena, value_remark(arena, value)));
    buffer_add(out, "</dl>\n");
}

static void frame_add(struct arena *arena, const struct causes *causes, const struct frame *frame, struct buffer *out)
{
    bool unfolds = frame->source || frame->values.count;
    buffer_printf(out, "%s%s <span class=\"dim\">%s", unfolds ? "<details class=\"frame\"><summary>" : "<div>",
                  escape(arena, frame->function ? frame->function : "??"),
                  escape(arena, frame_place(arena, frame, causes->root)));
    if (frame_weight(frame) > 1)
        buffer_printf(out, " (%s)", text_count(arena, (uint64_t)frame_weight(frame), "time"));
    buffer_printf(out, "%s</span>%s\n", frame->inlined ? " (inlined)" : "", unfolds ? "</summary>" : "</div>");
    if (!unfolds)
        return;
    source_add(arena, frame->source, frame->line, out);
    values_add(arena, &frame->values, out);
    buffer_add(out, "</details>\n");
}

static void frames_add(struct arena *arena, const struct causes *causes, const struct frames *frames,
                       struct buffer *out)
{
    buffer_add(out, "<div class=\"frames\">\n");
    for (size_t start = 0, end; start < frames->count; start = end) {
        int64_t hidden = 0;
        for (end = start; end < frames->count && frames->items[end].user == frames->items[start].user; end++)
            hidden += frames->items[end].user ? 0 : frame_weight(&frames->items[end]);
        if (hidden)
            buffer_printf(out, "<details class=\"hidden-frames\"><summary>%s</summary>\n",
                          text_count(arena, (uint64_t)hidden, "framework frame"));
        for (size_t i = start; i < end; i++)
            frame_add(arena, causes, &frames->items[i], out);
        buffer_add(out, hidden ? "</details>\n" : "");
    }
    buffer_add(out, "</div>\n");
}

static void trail_add(struct arena *arena, const struct causes *causes, const struct report *report, struct buffer *out)
{
    if (!trail_is_shown(report))
        return;
    buffer_printf(out, "<p>%s:</p>\n<dl class=\"values trail\">\n", escape(arena, trail_heading(arena, report)));
    FOR_EACH (step, &report->trail) {
        buffer_printf(out, "<dt>%s</dt><dd>%s", escape(arena, trail_step_label(arena, report, step, causes->root)),
                      escape(arena, step->text ? step->text : step->expression));
        values_add(arena, &step->arguments, out);
        buffer_add(out, "</dd>\n");
    }
    buffer_add(out, "</dl>\n");
    const char *remark = trail_return_remark(arena, &report->trail.items[report->trail.count - 1], causes->root);
    if (remark)
        buffer_printf(out, "<p>%s</p>\n", escape(arena, remark));
}

static void cause_add(const struct causes *causes, const struct cause *cause, bool is_open, struct buffer *out)
{
    SCOPED_ARENA(arena);
    const struct report *report = cause->example;
    buffer_printf(out,
                  "<details class=\"cause%s\"%s><summary><span class=\"count\">%" PRId64
                  "×</span> <code>%s</code> <b>%s</b>%s</summary>\n",
                  cause->known ? " known" : "", is_open ? " open" : "", cause->count,
                  escape(arena, cause_place(causes, cause)), escape(arena, cause_summary(cause)),
                  cause->known ? " (known)" : "");
    buffer_printf(out, "<p class=\"dim\">%s · %s · in %s</p>\n", escape(arena, report_kind_word(report)),
                  report->fingerprint, escape(arena, cause_test_list(arena, cause, TESTS_SHOWN)));
    if (cause->sightings_text)
        buffer_printf(out, "<p class=\"dim\">%s</p>\n", escape(arena, cause->sightings_text));
    FOR_EACH (detail, &report->details)
        buffer_printf(out, "<p>%s</p>\n", escape(arena, *detail));
    if (report->culprit)
        source_add(arena, report->source, report->culprit->line, out);
    values_add(arena, &report->values, out);
    trail_add(arena, causes, report, out);
    for (size_t i = 0; i < cause->producers.count && cause->count > 1; i++)
        buffer_printf(out, "<p class=\"dim\">%s</p>\n",
                      escape(arena, cause_producer_line(causes, cause, &cause->producers.items[i])));
    frames_add(arena, causes, report_frames(report), out);
    FOR_EACH (hint, &report->hints)
        buffer_printf(out, "<p>Hint: %s</p>\n", escape(arena, *hint));
    buffer_printf(out, "<details><summary class=\"dim\">Whole report</summary><pre>%s</pre></details>\n</details>\n",
                  markup_escape(arena, cause_text(arena, cause)));
}

void render_html(const struct causes *causes, struct buffer *out)
{
    static const char slot[] = "@CAUSES@";
    const char *page = text_replace(causes->arena, html_page, "@TALLY@", causes_tally(causes));
    const char *middle = strstr(page, slot);
    buffer_add_bytes(out, page, (size_t)(middle - page));
    for (size_t i = 0; i < causes->list.count; i++)
        cause_add(causes, causes->list.items[i], i < OPEN_CAUSES && !causes->list.items[i]->known, out);
    buffer_add(out, middle + strlen(slot));
}
