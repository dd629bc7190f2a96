#include "core/privacy/quoted.h"

#include "core/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool is_character_literal(const char *text, const char *at)
{
    return at - text >= 2 && at[-1] == ' ' && isdigit((unsigned char)at[-2]) && *at == '\'' && at[1] && at[2] == '\'';
}

// Moves past one byte of the contents, or its escape.
static char byte_read(const char **at)
{
    static const char letters[] = "nrt", controls[] = "\n\r\t";
    const char *start = (*at)++;
    if (*start != '\\' || !start[1])
        return *start;
    if (start[1] == 'x' && isxdigit((unsigned char)start[2]) && isxdigit((unsigned char)start[3])) {
        *at = start + strlen("\\x00");
        char byte = (char)strtoul((char[]){start[2], start[3], '\0'}, NULL, 16);
        return (char)(byte ? byte : NUL_STAND_IN);
    }
    (*at)++;
    return (char)(strchr(letters, start[1]) ? controls[strchr(letters, start[1]) - letters] : start[1]);
}

static struct quoted quoted_read(struct arena *arena, const char *opening, bool has_prefix)
{
    struct buffer bytes = buffer_in(arena);
    struct strings places = {0};
    const char *at = opening + 1;
    while (*at && *at != *opening) {
        VECTOR_PUSH(arena, &places, at);
        buffer_repeat(&bytes, byte_read(&at), 1);
    }
    VECTOR_PUSH(arena, &places, at);
    bool is_cut = !*at || text_starts(at + 1, "...");
    const char *end = *at ? at + 1 + (is_cut ? strlen("...") : 0) : at;
    return (struct quoted){{opening - has_prefix, end}, bytes.text, places.items, is_cut};
}

struct quoted_list quoted_strings(struct arena *arena, const char *text)
{
    struct quoted_list list = {0};
    for (const char *at = text; (at += strcspn(at, "\"'<"), *at);) {
        if (*at == '<')
            at = text_starts(at, "<class '") ? strchrnul(at, '>') : at + 1;
        else if (is_character_literal(text, at))
            at += strlen("'c'");
        else
            at = VECTOR_PUSH(arena, &list, quoted_read(arena, at, at > text && at[-1] == 'b'))->whole.end;
    }
    return list;
}
