#include "core/base/buffer.h"
#include "core/base/text.h"
#include "core/diagnose/diagnose.h"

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

static const char *function_names(const struct report *report)
{
    struct buffer names = buffer_in(report->arena);
    const struct origin *thrown = report_origin(report, ROLE_THROWN);
    functions_include(&names, report_frames(report));
    if (thrown)
        functions_include(&names, &thrown->frames);
    return names.text;
}

// What a `when` searches.
static const char *report_wording(const struct report *report, const char *functions)
{
    struct buffer searched = buffer_in(report->arena);
    const char *parts[] = {report_kind_word(report), report->title, report->summary, report->message,
                           report->signal ? report->signal->name : NULL};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        text_include(&searched, parts[i]);
    FOR_EACH (detail, &report->details)
        text_include(&searched, *detail);
    buffer_add(&searched, functions);
    return searched.text;
}

static bool contains_all(const char *text, const struct strings *parts)
{
    FOR_EACH (part, parts)
        if (!text_contains(text, *part))
            return false;
    return true;
}

static bool facts_hold(const struct report *report, const struct strings *facts)
{
    FOR_EACH (condition, facts) {
        bool is_negated = **condition == '!';
        const char *word = *condition + is_negated;
        if ((text_equal(word, report_kind_word(report)) || report_has_fact_word(report, word)) == is_negated)
            return false;
    }
    return true;
}

void diagnose_hints(struct report *report, const struct settings *settings)
{
    const char *functions = function_names(report), *wording = report_wording(report, functions);
    report->hints.count = 0;
    FOR_EACH (hint, &settings->hints)
        if (facts_hold(report, &hint->facts) && contains_all(functions, &hint->functions) &&
            contains_all(report->exception_type, &hint->exceptions) && contains_all(wording, &hint->when))
            strings_add_once(report->arena, &report->hints, hint->say);
}
