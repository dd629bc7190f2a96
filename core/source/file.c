#include "core/source/file.h"

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/report/interpreter.h"

#include <string.h>
#include <sys/stat.h>

enum { SOURCE_FILE_MAX = 256 << 20, LINE_BYTES_MAX = 4096, STATEMENT_LINES_AROUND = 8 };

// Lines are found, and comments blanked, only as far as they are needed.
struct source_file {
    struct arena *arena;
    const char *text, *end;
    struct strings line_starts;
    char *code, *blanked;      // a copy of the text
    bool has_code_in_comments; // as Go has its C
    int64_t written_ns;        // 0 if unknown
};

static const char *path_mapped(const struct settings *settings, struct arena *arena, const char *path)
{
    const struct path_mapping *best = NULL;
    FOR_EACH (mapping, &settings->paths) {
        bool applies = text_equal(mapping->from, ".") ? *path != '/' : path_below(mapping->from, path) != NULL;
        if (applies && (!best || strlen(mapping->from) >= strlen(best->from)))
            best = mapping;
    }
    return best ? path_join(arena, best->to, text_equal(best->from, ".") ? path : path_below(best->from, path)) : path;
}

const char *source_locate(const struct settings *settings, struct arena *arena, const char *file, const char *module)
{
    file = path_mapped(settings, arena, file);
    if (*file == '<') // no file, such as <stdin>
        return file;
    if (*file == '/')
        return settings->sysroot && !file_exists(file) && file_exists(path_join(arena, settings->sysroot, file + 1))
                   ? path_join(arena, settings->sysroot, file + 1)
                   : file;
    // The compiler was told to forget its directory. Look where people keep sources in relation to a binary.
    const char *beside = module ? path_folder(arena, module) : NULL;
    const char *folders[] = {settings->start_directory, beside, beside ? path_folder(arena, beside) : NULL};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (folders[i] && file_exists(path_join(arena, folders[i], file)))
            return path_join(arena, folders[i], file);
    return file;
}

static struct source_file *source_load(struct report *report, const struct frame *frame, struct error *error)
{
    struct buffer text = buffer_in(report->arena);
    if (!file_read(frame->file, SOURCE_FILE_MAX, &text, error)) {
        if (!frame->embedded_source)
            return NULL;
        buffer_add(&text, frame->embedded_source);
    }
    struct source_file *file = ARENA_NEW(report->arena, struct source_file);
    *file = (struct source_file){report->arena, text.text + byte_order_mark_size(text.text),
                                 .end = text.text + text.length};
    VECTOR_PUSH(report->arena, &file->line_starts, file->text);
    struct stat status;
    if (stat(frame->file, &status) == 0)
        file->written_ns = status.st_mtim.tv_sec * NS_PER_SECOND + status.st_mtim.tv_nsec;
    return file;
}

struct source_file *source_open(struct report *report, const struct frame *frame, struct error *error)
{
    void **slot = table_text_slot(report->arena, &report->source_files, frame->file);
    if (!*slot)
        *slot = source_load(report, frame, error);
    struct source_file *file = *slot;
    const char *code = file && !frame_syntax(frame) ? source_code(file, frame->line) : NULL;
    if (code && !code[strspn(code, " \t\r")])
        file->has_code_in_comments = true;
    return file;
}

bool source_is_stale(struct source_file *file, const struct frame *frame)
{
    const struct interpreter *interpreter = interpreter_of(frame);
    if (interpreter)
        return !interpreter->heading_fits(frame, source_line(file, frame->function_line));
    return frame->built_ns && file->written_ns > frame->built_ns;
}

struct source_file *source_of(struct report *report, const struct frame *frame)
{
    struct source_file *file = frame->file && frame->line > 0 ? source_open(report, frame, &(struct error){0}) : NULL;
    return file && !source_is_stale(file, frame) ? file : NULL;
}

static const char *line_end(const struct source_file *file, const char *start)
{
    const char *newline = memchr(start, '\n', (size_t)(file->end - start));
    return newline ? newline : file->end;
}

static const char *line_start(struct source_file *file, int number)
{
    if (!file || number <= 0)
        return NULL;
    struct strings *starts = &file->line_starts;
    while (starts->count < (size_t)number && starts->items[starts->count - 1] < file->end) {
        const char *end = line_end(file, starts->items[starts->count - 1]);
        VECTOR_PUSH(file->arena, starts, end + (end < file->end));
    }
    const char *start = (size_t)number <= starts->count ? starts->items[number - 1] : file->end;
    return start < file->end ? start : NULL;
}

const char *source_line(struct source_file *file, int number)
{
    const char *start = line_start(file, number);
    return start ? arena_strndup(file->arena, start, (size_t)(line_end(file, start) - start)) : NULL;
}

const char *source_code(struct source_file *file, int number)
{
    const char *start = line_start(file, number);
    if (!start)
        return NULL;
    size_t offset = (size_t)(start - file->text), length = (size_t)(line_end(file, start) - start);
    char *line = arena_strndup(file->arena, start, length < LINE_BYTES_MAX ? length : LINE_BYTES_MAX);
    if (file->has_code_in_comments) {
        comments_blank(line, strchr(line, '\0'));
        return line;
    }
    if (!file->code)
        file->blanked = file->code = arena_copy(file->arena, file->text, (size_t)(file->end - file->text) + 1);
    file->blanked = comments_blank(file->blanked, file->code + offset + length);
    return memcpy(line, file->code + offset, strlen(line));
}

struct tokens source_tokens(struct source_file *file, int number)
{
    struct tokens tokens = {0};
    if (file)
        line_tokens_add(file->arena, source_code(file, number), number, &tokens);
    return tokens;
}

int source_next_code(struct source_file *file, int number, int step)
{
    for (const char *code; (code = source_code(file, number += step));)
        if (code[strspn(code, " \t\r")])
            return number;
    return 0;
}

// Whether a statement ends with this token, at the end of its line.
static bool ends_statement(const struct tokens *tokens, size_t index)
{
    if (index + 1 < tokens->count && tokens->items[index + 1].line == tokens->items[index].line)
        return false;
    bool ends_head = token_is(tokens, index, ")") && token_is_word(tokens, index + 1); // of an if or a loop
    return ends_head || token_is(tokens, index, "; { }");
}

struct tokens source_statement(struct source_file *file, int number)
{
    struct tokens all = {0};
    if (!line_start(file, number))
        return all;
    int line = number;
    for (int i = 0; i < STATEMENT_LINES_AROUND && source_next_code(file, line, -1); i++)
        line = source_next_code(file, line, -1);
    for (int after = 0; line && after <= STATEMENT_LINES_AROUND; line = source_next_code(file, line, 1)) {
        line_tokens_add(file->arena, source_code(file, line), line, &all);
        after += line >= number;
    }
    size_t start = 0, end = 0;
    for (; end < all.count && (all.items[end].line < number || !ends_statement(&all, end)); end++)
        if (all.items[end].line < number && ends_statement(&all, end))
            start = end + 1;
    end += end < all.count;
    return end > start ? (struct tokens){all.items + start, end - start, 0} : (struct tokens){0};
}
