// What the parts of the text renderer share.
#pragma once

#include "core/render/text.h"

#define PLAIN ""
#define BOLD "\033[1m"
#define DIM "\033[2m"
#define RED "\033[1;31m"
#define CYAN "\033[36m"

enum { LINE_COLUMNS = 120 };

struct writer {
    const struct report *report;
    struct text_style style;
    struct arena *arena;
    struct buffer *out;
    const char *folder; // paths below it are relative
    bool keeps_lines_whole;
    size_t column;
    bool has_words; // on this line
};

// Text reaches the output only through these two, which make it printable. The first wraps it at LINE_COLUMNS.
PRINTF_LIKE(3) void print(struct writer *writer, const char *color, const char *format, ...);
void print_whole(struct writer *writer, const char *color, const char *text);
// The columns that are left on this line.
size_t print_room(const struct writer *writer);
void print_end_line(struct writer *writer);
// Goes on in the next line, indented.
void print_break(struct writer *writer);
// "file:line: ", for an editor to find.
void print_place(struct writer *writer, const char *color, const struct frame *frame);
// A blank line.
void print_gap(struct writer *writer);

void print_excerpt(struct writer *writer, const struct excerpt *excerpt, int line);
// One line of an excerpt, without its underline.
void print_source_line(struct writer *writer, const char *text, int line);
void print_value(struct writer *writer, const struct report_value *value, int indent);
void print_origins(struct writer *writer, enum role role);
void print_trail(struct writer *writer);
void print_culprit_values(struct writer *writer);
// The line that led to the culprit, where the fault is likely to be that line's.
void print_caller(struct writer *writer);
// A frame's line and all its values, under its row in a stack.
void print_frame_details(struct writer *writer, const struct frame *frame);
// Of the hidden frames from `start` up to `end`: whether they need no row, and the libraries or files that they lie in.
bool frames_go_without_saying(const struct frames *frames, size_t start, size_t end);
struct strings frames_owners(struct writer *writer, const struct frames *frames, size_t start, size_t end);
// Without its template arguments, if those make it long.
const char *function_label(struct arena *arena, const char *function);
// "main (shop.c:33)"
const char *frame_label(struct writer *writer, const struct frame *frame);
// `culprit` may be NULL.
void print_stack(struct writer *writer, const char *heading, const struct frames *frames, const struct frame *culprit);
void print_other_threads(struct writer *writer);
