// Compilers point into an expression: at a name, at the operator of an access, or at either parenthesis of a call.
#include "core/source/underline.h"

#include "core/base/text.h"

#include <string.h>

static const char *brackets_skip(const char *at)
{
    int depth = 0;
    do {
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        at++;
    } while (*at && depth > 0);
    return at;
}

// The bracket that the one at `closer` belongs to, or NULL if that is on an earlier line.
static const char *opener_of(const char *line, const char *closer, char opener)
{
    int depth = 0;
    for (size_t i = (size_t)(closer - line) + 1; i-- > 0;) {
        depth += (line[i] == *closer) - (line[i] == opener);
        if (depth == 0)
            return line + i;
    }
    return NULL;
}

static bool is_after(const char *line, const char *at, const char *token)
{
    return (size_t)(at - line) >= strlen(token) && text_starts(at - strlen(token), token);
}

// A group is part of a chain if it follows a name or another group, as in f(x), v[i] and get<0>, unlike a cast.
static const char *group_start(const char *line, const char *at)
{
    static const char closers[] = ")]>", openers[] = "([<";
    const char *closer = strchr(closers, at[-1]);
    if (!closer || is_identifier_byte(*at) || (*closer == '>' && *at != '(' && *at != ':'))
        return NULL;
    const char *opener = opener_of(line, at - 1, openers[closer - closers]);
    return opener && opener > line && (is_identifier_byte(opener[-1]) || strchr(closers, opener[-1])) ? opener : NULL;
}

static const char *chain_start(const char *line, const char *at)
{
    while (at > line) {
        if (is_after(line, at, "->") || is_after(line, at, "::"))
            at -= 2;
        else if (is_identifier_byte(at[-1]) || at[-1] == '.')
            at--;
        else if (group_start(line, at))
            at = group_start(line, at);
        else
            break;
    }
    return at;
}

// What follows the template arguments of a call, or NULL if this is a comparison.
static const char *template_arguments_skip(const char *at)
{
    int depth = 0;
    do {
        depth += (*at == '<') - (*at == '>');
        at++;
    } while (depth > 0 && *at && (is_identifier_byte(*at) || strchr("<>:,* ", *at)));
    return depth == 0 && (*at == '(' || text_starts(at, "::")) ? at : NULL;
}

static const char *chain_end(const char *at)
{
    for (;;) {
        if (text_starts(at, "->") || text_starts(at, "::"))
            at += 2;
        else if (*at == '(' || *at == '[')
            at = brackets_skip(at);
        else if (is_identifier_byte(*at) || *at == '.')
            at++;
        else if (*at == '<' && template_arguments_skip(at))
            at = template_arguments_skip(at);
        else
            return at;
    }
}

static struct underline span_of(const char *line, const char *start, const char *end)
{
    return (struct underline){(int)(start - line) + 1, (int)(end - start)};
}

static struct underline rest_of_statement(const char *line, const char *start)
{
    return span_of(line, start, start + strcspn(start, ";"));
}

static bool is_keyword(const char *start, const char *end, const char *keyword)
{
    return (size_t)(end - start) == strlen(keyword) && text_starts(start, keyword);
}

struct underline underline_at(const char *line, int column)
{
    const char *first = line + strspn(line, " \t");
    if (column <= 0 || (size_t)column > strlen(line))
        return rest_of_statement(line, first);
    const char *start = line + column - 1;
    if (*start == ')' || *start == ']') {
        const char *opener = opener_of(line, start, *start == ')' ? '(' : '[');
        if (!opener)
            return span_of(line, first, start + 1);
        start = opener;
    }
    if (is_identifier_byte(*start) || strchr("([.", *start) || text_starts(start, "->"))
        start = chain_start(line, start);
    const char *end = chain_end(start + (*start == '*' && is_identifier_byte(start[1])));
    if (is_keyword(start, end, "return") || is_keyword(start, end, "throw") || is_keyword(start, end, "delete"))
        return rest_of_statement(line, start);
    if (end == start) // an operator
        end += 1 + strspn(start + 1, "=+-<>&|");
    return span_of(line, start, end);
}
