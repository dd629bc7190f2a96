#include "core/analyze/analyze.h"
#include "core/base/buffer.h"
#include "core/base/text.h"

static void text_include(struct buffer *searched, const char *text)
{
    if (text)
        buffer_printf(searched, "%s\n", text);
}

static void functions_include(struct buffer *searched, const struct frames *frames)
{
    FOR_EACH (frame, frames) {
        text_include(searched, frame->function);
        text_include(searched, frame->callee);
    }
}

void analyze_hints(struct report *report, const struct settings *settings)
{
    struct buffer searched = buffer_in(report->arena);
    const char *parts[] = {report->kind, report->title, report->summary, report->message,
                           report->signal ? report->signal->name : NULL};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        text_include(&searched, parts[i]);
    FOR_EACH (detail, &report->details)
        text_include(&searched, *detail);
    functions_include(&searched, report_frames(report));
    if (report_origin(report, "thrown"))
        functions_include(&searched, &report_origin(report, "thrown")->frames);

    report->hints.count = 0;
    FOR_EACH (hint, &settings->hints) {
        bool matches = true;
        FOR_EACH (word, &hint->when)
            matches = matches && text_contains(searched.text, *word);
        if (matches)
            strings_add_once(report->arena, &report->hints, hint->say);
    }
}
