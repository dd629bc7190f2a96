// Source lines, dedented, with the place underlined.
#include "core/base/text.h"
#include "core/render/writer.h"

#include <string.h>

enum { TAB_WIDTH = 4, LEAD_IN_BYTES = 40 };

// The first `size` bytes of a line, as they will be printed.
static const char *line_shown(struct arena *arena, const char *line, size_t size)
{
    struct buffer shown = buffer_in(arena);
    struct strings pieces = strings_split(arena, arena_strndup(arena, line, size), '\t');
    size_t width = 0;
    FOR_EACH (piece, &pieces) {
        size_t padding = piece == pieces.items ? 0 : TAB_WIDTH - width % TAB_WIDTH;
        const char *text = text_printable(arena, *piece);
        buffer_repeat(&shown, ' ', padding);
        buffer_add(&shown, text);
        width += padding + text_width(text);
    }
    return shown.text;
}

static size_t common_indent(const struct strings *lines)
{
    size_t least = SIZE_MAX;
    FOR_EACH (line, lines) {
        size_t indent = strspn(*line, " ");
        if ((*line)[indent] && indent < least)
            least = indent;
    }
    return least == SIZE_MAX ? 0 : least;
}

#define HERE " <--- HERE"

static void marked_line_print(struct writer *writer, const struct excerpt *excerpt, const char *raw, const char *shown,
                              size_t indent, int width)
{
    struct arena *arena = writer->arena;
    size_t room = print_room(writer) - strlen(HERE), length = strlen(shown);
    indent = indent < length ? indent : length;
    if (excerpt->mark_column <= 0 || excerpt->mark_length <= 0) {
        print(writer, BOLD, "%s", text_fit(arena, shown + indent, room));
        print(writer, RED, HERE);
        return;
    }
    size_t column = (size_t)excerpt->mark_column - 1, start = strlen(line_shown(arena, raw, column));
    size_t end = strlen(line_shown(arena, raw, column + (size_t)excerpt->mark_length));
    start = start < indent ? indent : (start > length ? length : start);
    // Of a very long line, show the part around the mark.
    size_t from = end > indent + room && start > indent + LEAD_IN_BYTES ? start - LEAD_IN_BYTES : indent;
    while ((shown[from] & 0xc0) == 0x80)
        from++;
    const char *ellipsis = from > indent ? "..." : "";
    print(writer, BOLD, "%s", text_fit(arena, arena_printf(arena, "%s%s", ellipsis, shown + from), print_room(writer)));
    print_end_line(writer);

    size_t marked = end > start ? text_width(arena_strndup(arena, shown + start, end - start)) : 1;
    struct buffer underline = buffer_in(arena);
    buffer_repeat(&underline, ' ', strlen(ellipsis) + text_width(arena_strndup(arena, shown + from, start - from)));
    buffer_repeat(&underline, '~', marked ? marked : 1);
    print(writer, DIM, "%*s | ", width, "");
    print(writer, RED, "%s" HERE, text_cut(arena, underline.text, room));
}

void print_excerpt(struct writer *writer, const struct excerpt *excerpt, int line)
{
    struct arena *arena = writer->arena;
    struct strings shown = {0};
    FOR_EACH (raw, &excerpt->lines)
        VECTOR_PUSH(arena, &shown, line_shown(arena, *raw, SIZE_MAX));
    size_t indent = common_indent(&shown);
    int width = (int)strlen(arena_printf(arena, "%zu", (size_t)excerpt->first_line + shown.count));
    width = width < 4 ? 5 : width + 1;
    for (size_t i = 0; i < shown.count; i++) {
        const char *text = shown.items[i];
        int number = excerpt->first_line + (int)i;
        bool is_blank = !text[strspn(text, " ")];
        print(writer, DIM, "%*d |%s", width, number, is_blank ? "" : " ");
        if (number == line)
            marked_line_print(writer, excerpt, excerpt->lines.items[i], text, indent, width);
        else if (!is_blank)
            print(writer, PLAIN, "%s", text_fit(arena, text + indent, print_room(writer)));
        print_end_line(writer);
    }
}

void print_source_line(struct writer *writer, const char *text, int line)
{
    const char *shown = line_shown(writer->arena, text, SIZE_MAX);
    print(writer, DIM, "%5d | ", line);
    print(writer, PLAIN, "%s", text_fit(writer->arena, shown + strspn(shown, " "), print_room(writer)));
    print_end_line(writer);
}
