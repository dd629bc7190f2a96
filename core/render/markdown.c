#include "core/base/text.h"
#include "core/render/causes.h"

#include <inttypes.h>
#include <string.h>

// A step summary may have 1 MiB.
enum { TABLE_BYTES_MAX = 400 << 10, PAGE_BYTES_MAX = 900 << 10, REPORT_BYTES_MAX = 32 << 10, TESTS_SHOWN = 5 };

static const char *backticks_beyond(struct arena *arena, const char *text, size_t least)
{
    struct buffer fence = buffer_in(arena);
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        least = strspn(at, "`") >= least ? strspn(at, "`") + 1 : least;
    buffer_repeat(&fence, '`', least);
    return fence.text;
}

// Escapes every mark that Markdown, HTML or a table cell could act on.
static const char *cell(struct arena *arena, const char *text)
{
    struct buffer escaped = buffer_in(arena);
    for (const char *at = text_printable(arena, text); *at; at++) {
        bool is_mark = strchr("\\`*_[]()!|~$#@", *at);
        bool starts_link = text_starts(at, ":/") || (*at == '.' && text_ends(escaped.text, "www"));
        if (strchr("<>&", *at))
            buffer_printf(&escaped, "&#%d;", *at);
        else
            buffer_printf(&escaped, is_mark || starts_link ? "\\%c" : "%c", *at);
    }
    return escaped.text;
}

void render_markdown(const struct causes *causes, struct buffer *out)
{
    size_t start = out->length, listed = 0;
    buffer_printf(out, "## Faultline: %s\n", causes_tally(causes));
    if (causes_counted(causes))
        buffer_printf(out, "\nFaultline %s.\n", causes_counted(causes));
    if (causes_coverage(causes))
        buffer_printf(out, "\nFaultline %s.\n", causes_coverage(causes));
    if (causes->list.count)
        buffer_add(out, "\n| count | place | cause | tests |\n|--:|---|---|---|\n");
    for (; listed < causes->list.count && out->length - start < TABLE_BYTES_MAX; listed++) {
        SCOPED_ARENA(arena);
        const struct cause *cause = causes->list.items[listed];
        buffer_printf(out, "| %" PRId64 " | %s | %s%s | %s |\n", cause->count, cell(arena, cause_place(causes, cause)),
                      cell(arena, cause_summary(cause)), cause->known ? " (known)" : "",
                      cell(arena, cause_test_list(arena, cause, TESTS_SHOWN)));
    }
    if (listed < causes->list.count)
        buffer_printf(out, "\nAnd %s.\n", text_count(causes->arena, causes->list.count - listed, "more cause"));
    for (size_t i = 0; i < listed && out->length - start < PAGE_BYTES_MAX; i++) {
        SCOPED_ARENA(arena);
        const struct cause *cause = causes->list.items[i];
        const char *text = text_shorten(arena, cause_text(arena, cause), REPORT_BYTES_MAX),
                   *fence = backticks_beyond(arena, text, 3);
        buffer_printf(out, "\n### %s\n\nFingerprint `%s`\n\n%stext\n%s%s%s\n", cell(arena, cause_place(causes, cause)),
                      cause->example->fingerprint, fence, text, text_ends(text, "\n") ? "" : "\n", fence);
    }
}
