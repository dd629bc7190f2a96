#include "core/render/writer.h"

#include "core/base/text.h"

#include <string.h>

enum { CONTINUATION_INDENT = 4, CLAUSE_BYTES_MAX = 50 };

// A CI runner takes a line that starts with "::" for a command.
static const char *command_defuse(const struct writer *writer, const char *text)
{
    size_t indent = strspn(text, " ");
    if (writer->has_words || !text_starts(text + indent, "::"))
        return text;
    return arena_printf(writer->arena, "%.*s\\x3a%s", (int)indent, text, text + indent + 1);
}

// `text` is printable.
static void piece_add(struct writer *writer, const char *color, const char *text)
{
    bool is_colored = writer->style.color && *color && *text;
    buffer_printf(writer->out, "%s%s%s", is_colored ? color : "", text, is_colored ? "\033[0m" : "");
    writer->column += text_width(text);
    writer->has_words |= text[strspn(text, " ")] != '\0';
}

// How much of it goes on this line: whole clauses or words, or a part of one that fits on no line. A path stays whole.
static size_t fitting_length(const struct writer *writer, const char *text)
{
    const char *cut = text_cut(writer->arena, text, print_room(writer));
    size_t length = strlen(cut);
    if (!text[length])
        return length;
    for (size_t end = length; end <= length && length - end < CLAUSE_BYTES_MAX; end--)
        if (text[end] == ' ' && ((end && strchr(",:;", text[end - 1])) || text_starts(text + end, " < ")) &&
            (end || writer->has_words))
            return end;
    const char *space = memrchr(text, ' ', length + 1), *word = space ? space + 1 : text;
    size_t word_length = strcspn(word, " ");
    bool fits_alone = word_length <= LINE_COLUMNS - CONTINUATION_INDENT, is_path = memchr(word, '/', word_length);
    if (!fits_alone && !is_path)
        return length;
    bool is_first_word = !writer->has_words && word == text + strspn(text, " ");
    return is_first_word ? (size_t)(word - text) + word_length : (size_t)((space ? space : text) - text);
}

void print(struct writer *writer, const char *color, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text =
        command_defuse(writer, text_printable(writer->arena, arena_vprintf(writer->arena, format, arguments)));
    va_end(arguments);
    for (size_t length; !writer->keeps_lines_whole && text[length = fitting_length(writer, text)];) {
        piece_add(writer, color, arena_strndup(writer->arena, text, length));
        text += length + strspn(text + length, " ");
        if (*text)
            print_break(writer);
        text = command_defuse(writer, text);
    }
    piece_add(writer, color, text);
}

void print_whole(struct writer *writer, const char *color, const char *text)
{
    piece_add(writer, color, command_defuse(writer, text_printable(writer->arena, text)));
}

size_t print_room(const struct writer *writer)
{
    return writer->column < LINE_COLUMNS ? LINE_COLUMNS - writer->column : 0;
}

void print_end_line(struct writer *writer)
{
    while (writer->column && writer->out->text[writer->out->length - 1] == ' ')
        buffer_cut(writer->out, writer->out->length - 1);
    buffer_add(writer->out, "\n");
    writer->column = 0;
    writer->has_words = false;
}

void print_break(struct writer *writer)
{
    print_end_line(writer);
    piece_add(writer, PLAIN, arena_printf(writer->arena, "%*s", CONTINUATION_INDENT, ""));
}

void print_gap(struct writer *writer)
{
    if (!text_ends(writer->out->text, "\n\n"))
        print_end_line(writer);
}

void print_place(struct writer *writer, const char *color, const struct frame *frame)
{
    print_whole(writer, color, arena_printf(writer->arena, "%s: ", frame_place(writer->arena, frame, writer->folder)));
}
