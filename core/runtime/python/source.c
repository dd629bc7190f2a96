// What is particular to the source of a Python frame.
#include "core/base/text.h"
#include "core/runtime/python/python.h"

#include <ctype.h>
#include <string.h>

static size_t code_length(const char *line)
{
    char quote = '\0';
    const char *at = line;
    for (; *at && (quote || *at != '#'); at++) {
        if (quote && *at == '\\' && at[1])
            at++;
        else if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
    }
    while (at > line && isspace((unsigned char)at[-1]))
        at--;
    return (size_t)(at - line);
}

const char *python_without_comment(struct arena *arena, const char *line)
{
    return arena_strndup(arena, line, code_length(line));
}

struct underline python_underline(const struct frame *frame, const char *line)
{
    int indent = (int)strspn(line, " \t"), end = (int)code_length(line) + 1;
    if (frame->logged && frame->logged->mark_length)
        return (struct underline){indent + frame->logged->mark_column, frame->logged->mark_length};
    if (frame->end_column > frame->column && frame->end_column < end)
        end = frame->end_column;
    return frame->column && frame->column < end ? (struct underline){frame->column, end - frame->column}
                                                : (struct underline){0};
}

bool python_is_heading(const char *line)
{
    static const char *const openings[] = {"def ", "async def ", "cpdef "};
    return text_starts_any(line + strspn(line, " \t"), openings, COUNT_OF(openings));
}

bool python_heading_fits(const struct frame *frame, const char *heading)
{
    const char *dot = strrchr(frame->function, '.'), *name = dot ? dot + 1 : frame->function;
    if (*name == '<' || !frame->function_line)
        return true;
    return heading && (heading[strspn(heading, " \t")] == '@' || text_word(heading, name));
}

// "libc.atoi" of "libc.atoi(text)", or NULL if this is more than one call of a chain of names, calls and indexes.
static const char *called_expression(struct arena *arena, const char *marked)
{
    const char *last_opening = NULL;
    int depth = 0;
    for (const char *at = marked; *at; at++) {
        if (!depth && *at == '(')
            last_opening = at;
        else if (!depth && *at != '[' && *at != '.' && !is_identifier_byte(*at))
            return NULL;
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        if (!depth && *at != ')')
            last_opening = NULL;
    }
    if (!last_opening || last_opening == marked)
        return NULL;
    // The arguments of an earlier call may be anything, secrets too.
    const char *called = arena_strndup(arena, marked, (size_t)(last_opening - marked));
    const char *closing = strrchr(called, ')'), *bracket = strrchr(called, ']');
    closing = bracket > closing ? bracket : closing;
    return closing ? text_after(closing + 1, ".") : called;
}

// A call's instruction also frees its arguments, once the function has returned.
static bool is_freeing(const struct frame *caller, const struct frame *innermost)
{
    enum { FRAMES_SEARCHED = 3 };
    for (const struct frame *frame = caller; frame-- > innermost && caller - frame <= FRAMES_SEARCHED;)
        if (text_ends(frame->function, "dealloc") || text_equal(frame->function, "_Py_Dealloc"))
            return true;
    return false;
}

void python_callee_spell(struct report *report)
{
    struct frame *culprit = report->culprit;
    const char *line = report_culprit_text(report);
    if (!line || !culprit->column || !culprit->end_column || report->source->is_stale || report->culprit_index < 0 ||
        (size_t)culprit->column > strlen(line))
        return;
    struct arena *arena = report->arena;
    const char *called =
        called_expression(arena, arena_strndup(arena, line + culprit->column - 1, (size_t)report->source->mark_length));
    const struct frame *inner = culprit, *innermost = report_frames(report)->items;
    while (inner > innermost && inner[-1].interpreter)
        inner--;
    if (!called || is_freeing(culprit, innermost))
        return;
    // A Python function has a name of its own. The line may only give a shorter way to that, or replace a private one.
    bool is_python = inner > innermost && frame_is_script(inner - 1);
    const char *last = strrchr(called, '.');
    bool is_alias = last && text_ends(culprit->callee, last);
    if (is_alias || (culprit->is_calling && (!is_python || (last && text_starts(inner[-1].function, "_")))))
        culprit->callee = called;
}
