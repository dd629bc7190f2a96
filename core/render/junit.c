// One test case for each cause. GitLab drops cases of the same name, so the fingerprint is part of it.
#include "core/base/text.h"
#include "core/render/causes.h"

#include <inttypes.h>

enum { TESTS_SHOWN = 20 };

const char *markup_escape(struct arena *arena, const char *text)
{
    static const char *const entities[][2] = {
        {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}};
    struct strings lines = strings_split(arena, text, '\n');
    FOR_EACH (line, &lines)
        *line = text_printable(arena, *line);
    text = strings_join(arena, &lines, "\n");
    for (size_t i = 0; i < COUNT_OF(entities); i++)
        text = text_replace(arena, text, entities[i][0], entities[i][1]);
    return text;
}

void render_junit(const struct causes *causes, struct buffer *out)
{
    size_t failures = causes_count_new(causes), errors = causes->silent_death != NULL;
    bool is_clean = !causes->list.count && !errors && !causes->has_unread;
    buffer_printf(out,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"faultline\" "
                  "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
                  is_clean ? 1 : causes->list.count + errors, failures, errors, causes->list.count - failures);
    if (is_clean) // Jenkins fails a build whose results have no case
        buffer_add(out, "    <testcase classname=\"faultline\" name=\"no crashes\"/>\n");
    if (errors)
        buffer_printf(out,
                      "    <testcase classname=\"faultline\" name=\"died with no report\">\n"
                      "      <error message=\"%s\"/>\n    </testcase>\n",
                      markup_escape(causes->arena, text_printable(causes->arena, causes->silent_death)));
    FOR_EACH (entry, &causes->list) {
        SCOPED_ARENA(arena);
        const struct cause *cause = *entry;
        const struct report *report = cause->example;
        const char *lead = markup_escape(
            arena,
            text_printable(arena, arena_printf(arena, "%s %s", cause_place(causes, cause), cause_summary(cause))));
        const char *kind = markup_escape(arena, text_printable(arena, report_kind_word(report)));
        buffer_printf(out, "    <testcase classname=\"faultline.%s\" name=\"%s [%s]\">\n", kind, lead,
                      report->fingerprint);
        if (cause->known)
            buffer_add(out, "      <skipped message=\"known cause\"/>\n");
        else
            buffer_printf(out, "      <failure type=\"%s\" message=\"%s\">%s\n%" PRId64 "x in: %s\n</failure>\n", kind,
                          lead, markup_escape(arena, cause_text(arena, cause)), cause->count,
                          markup_escape(arena, text_printable(arena, cause_test_list(arena, cause, TESTS_SHOWN))));
        buffer_add(out, "    </testcase>\n");
    }
    buffer_add(out, "  </testsuite>\n</testsuites>\n");
}
