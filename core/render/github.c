// GitHub Actions' annotations.
#include "core/base/text.h"
#include "core/render/causes.h"

#include <inttypes.h>

// The runner cuts a message at 4,096 characters.
enum { MESSAGE_MAX = 4000, TESTS_SHOWN = 10, ANNOTATIONS_SHOWN = 10 };

static const char *data_escape(struct arena *arena, const char *text)
{
    return text_replace(arena, text_replace(arena, text, "%", "%25"), "\n", "%0A");
}

static const char *property_escape(struct arena *arena, const char *text)
{
    return text_replace(arena, text_replace(arena, data_escape(arena, text_printable(arena, text)), ":", "%3A"), ",",
                        "%2C");
}

static size_t unshown_of(size_t count)
{
    return count > ANNOTATIONS_SHOWN ? count - ANNOTATIONS_SHOWN : 0;
}

// A step has that many of each level, and no cause is a warning.
static void overflow_warn(const struct causes *causes, struct buffer *out)
{
    size_t new_count = causes_count_new(causes),
           unshown = unshown_of(new_count) + unshown_of(causes->list.count - new_count);
    if (unshown)
        buffer_printf(
            out,
            "::warning title=%s::GitHub shows only %d annotations of a level. All %s are in this step's log, and "
            "`faultline run` puts them in the job summary too.\n",
            property_escape(causes->arena, text_count(causes->arena, unshown, "more cause")), ANNOTATIONS_SHOWN,
            text_count(causes->arena, causes->list.count, "cause"));
}

void render_github(const struct causes *causes, struct buffer *out)
{
    FOR_EACH (entry, &causes->list) {
        SCOPED_ARENA(arena);
        const struct cause *cause = *entry;
        const struct frame *culprit = cause->example->culprit;
        const char *file = cause_file(causes, cause);
        buffer_printf(out, "::%s ", cause->known ? "notice" : "error");
        if (file)
            buffer_printf(out, "file=%s,line=%d,col=%d,", property_escape(arena, file),
                          culprit->line > 0 ? culprit->line : 1, culprit->column > 0 ? culprit->column : 1);
        const char *tests = text_printable(arena, cause_test_list(arena, cause, TESTS_SHOWN));
        const char *text =
            arena_printf(arena, "%" PRId64 "x in: %s\n\n%s", cause->count, tests, cause_text(arena, cause));
        buffer_printf(out, "title=%s::%s\n", property_escape(arena, cause_summary(cause)),
                      data_escape(arena, text_shorten(arena, text, MESSAGE_MAX)));
    }
    overflow_warn(causes, out);
}
