// Moves frames in the C that Cython wrote to the .pyx lines. Before each statement's code stands a comment that quotes
// it:
//   /* "chain.pyx":8
//    * cdef long next_value(Node *node):
//    *     return node.next.value             # <<<<<<<<<<<<<<
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/runtime/python/python.h"
#include "core/source/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { GENERATED_FILE_MAX = 256 << 20, FOLDERS_UP_MAX = 8 };
static const char QUOTE_MARK[] = "# <<<<<<<<<<<<<<";

struct marker {
    int generated_line, line;
    const char *file, *statement;
};

// Code that a function has for tracebacks holds its Python name. A brace at the margin ends the function.
struct naming {
    int generated_line;
    const char *name; // NULL for such a brace
};

struct markers {
    struct marker *items;
    size_t count, capacity;
    struct VECTOR_OF(struct naming) namings;
};

static void naming_read(struct arena *arena, const char *text, int number, struct markers *markers)
{
    static const char *const openings[] = {"__Pyx_AddTraceback(\"", "__Pyx_WriteUnraisable(\""};
    if (*text == '}')
        VECTOR_PUSH(arena, &markers->namings, {number, NULL});
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        const char *name = text_after(text + strspn(text, " "), openings[i]);
        if (name)
            VECTOR_PUSH(arena, &markers->namings, {number, arena_strndup(arena, name, strcspn(name, "\""))});
    }
}

static void line_read(struct arena *arena, const char *text, int number, struct markers *markers)
{
    const char *path = text_after(text + strspn(text, " "), "/* \""), *end = path ? strstr(path, "\":") : NULL;
    char *rest = NULL;
    long line = end ? strtol(end + 2, &rest, 10) : 0;
    if (line > 0 && line < INT32_MAX && !*rest)
        VECTOR_PUSH(arena, markers, {number, (int)line, arena_strndup(arena, path, (size_t)(end - path)), ""});
    else if (markers->count && text_ends(text, QUOTE_MARK))
        markers->items[markers->count - 1].statement = arena_strdup(arena, text);
}

// Empty if the file has changed since the build.
static struct markers *markers_read(struct arena *arena, const struct frame *frame)
{
    SCOPED_ARENA(scratch);
    struct markers *markers = ARENA_NEW(arena, struct markers);
    struct buffer text = buffer_in(scratch);
    struct stat file;
    if (stat(frame->file, &file) != 0 || (frame->built_ns && file.st_mtim.tv_sec > frame->built_ns / 1000000000) ||
        !file_read(frame->file, GENERATED_FILE_MAX, &text, &(struct error){0}))
        return markers;
    int number = 0;
    for (char *rest = text.text, *line; (line = strsep(&rest, "\n"));) {
        line[strcspn(line, "\r")] = '\0';
        line_read(arena, line, ++number, markers);
        naming_read(arena, line, number, markers);
    }
    return markers;
}

static const struct marker *marker_before(const struct markers *markers, int generated_line)
{
    const struct marker *found = NULL;
    FOR_EACH (marker, markers)
        if (marker->generated_line <= generated_line)
            found = marker;
    return found;
}

// "size" of "shop.Cart.size", and of "shop.Cart.size.__get__". NULL if the function cannot raise.
static const char *traceback_name(struct arena *arena, const struct markers *markers, int generated_line)
{
    FOR_EACH (naming, &markers->namings) {
        if (naming->generated_line < generated_line)
            continue;
        if (!naming->name)
            return NULL;
        struct strings parts = strings_split(arena, naming->name, '.');
        bool is_accessor = parts.count > 1 && text_among(parts.items[parts.count - 1], "__get__ __set__");
        return parts.items[parts.count - 1 - is_accessor];
    }
    return NULL;
}

// The mangled name ends in the written one, but nothing in it says where that starts. The quoted heading does.
static const char *written_name(struct arena *arena, const struct markers *markers, const struct frame *frame,
                                const struct marker *heading)
{
    const char *mangled = frame->function, *for_tracebacks = traceback_name(arena, markers, frame->line);
    if (text_starts(mangled, "__pyx_pymod_exec_"))
        return "<module>";
    if (for_tracebacks)
        return for_tracebacks;
    const char *longest = NULL;
    for (const char *tail = mangled + strlen(mangled); heading && --tail > mangled;) {
        const char *word = text_word(heading->statement, tail);
        if (word && word[strlen(tail) + strspn(word + strlen(tail), " ")] == '(')
            longest = tail;
    }
    return longest ? longest : mangled;
}

// The path is from wherever Cython was run, which is usually at or above the generated file.
static const char *source_find(struct arena *arena, const struct settings *settings, const char *generated,
                               const char *file)
{
    const char *folder = generated;
    for (int i = 0; i < FOLDERS_UP_MAX; i++) {
        folder = path_folder(arena, folder);
        if (file_exists(path_join(arena, folder, file)))
            return path_join(arena, folder, file);
    }
    return source_locate(settings, arena, file, NULL);
}

// Wrappers, type slots and helpers have no lines of their own, and are left to the rules.
static bool is_written_function(const char *function)
{
    static const char *const prefixes[] = {"__pyx_f_", "__pyx_pf_", "__pyx_gb_", "__pyx_lambda_", "__pyx_pymod_exec_"};
    const char *fused = text_starts(function, "__pyx_fuse_") ? strstr(function + 1, "__pyx_") : NULL;
    return text_starts_any(fused ? fused : function, prefixes, COUNT_OF(prefixes));
}

void cython_frame_map(struct report *report, const struct settings *settings, struct frame *frame)
{
    struct arena *arena = report->arena;
    if (!is_written_function(frame->function) || frame->generated_file)
        return;
    void **slot = table_text_slot(arena, &report->generated_files, frame->file);
    *slot = *slot ? *slot : markers_read(arena, frame);
    const struct marker *marker = marker_before(*slot, frame->line),
                        *heading = marker_before(*slot, frame->function_line);
    if (!marker)
        return;
    frame->generated_file = frame->file;
    frame->generated_line = frame->line;
    frame->syntax = &cpython;
    frame->function = written_name(arena, *slot, frame, heading);
    frame->file = source_find(arena, settings, frame->file, marker->file);
    frame->line = marker->line;
    frame->column = 0;
    frame->function_line = heading ? heading->line : 0;
}
