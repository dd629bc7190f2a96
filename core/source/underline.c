// Compilers point into an expression: at a name, at the operator of an access, or at either parenthesis of a call.
// They also point at what merely stands near, such as the last operand of a sum or the variable that is declared.
#include "core/source/underline.h"

#include "core/base/text.h"

#include <ctype.h>
#include <string.h>

#define JOINERS ". -> ::"

static bool is_name(const struct tokens *tokens, size_t index)
{
    return token_is_word(tokens, index) && !isdigit((unsigned char)*tokens->items[index].text) &&
           !token_is(tokens, index, "if else while do for switch case return throw delete new co_return co_await");
}

// The other end of the template arguments that start or end at `index`, or SIZE_MAX if that is a comparison.
static size_t angle_partner(const struct tokens *tokens, size_t index)
{
    bool is_opening = token_is(tokens, index, "<");
    int depth = 0;
    size_t at = index;
    for (; token_is(tokens, at, "< > :: , *") || token_is_word(tokens, at); at = is_opening ? at + 1 : at - 1)
        if (!(depth += token_is(tokens, at, "<") - token_is(tokens, at, ">")))
            return token_is(tokens, (is_opening ? at : index) + 1, "( ::") ? at : SIZE_MAX;
    return SIZE_MAX;
}

// Whether a chain of names, calls and indexes can end with this token.
static bool ends_operand(const struct tokens *tokens, size_t index)
{
    return is_name(tokens, index) || token_is(tokens, index, ") ]") ||
           (token_is(tokens, index, ">") && angle_partner(tokens, index) != SIZE_MAX);
}

static size_t chain_start(const struct tokens *tokens, size_t at)
{
    for (;; at--) {
        if (token_is(tokens, at, ") ] >"))
            at = token_is(tokens, at, ">") ? angle_partner(tokens, at) : token_partner(tokens, at);
        if (at == SIZE_MAX) // it starts on an earlier line
            return 0;
        bool is_after_group = token_is(tokens, at - 1, ")") && tokens->items[at].follows_space;
        if (token_is_word(tokens, at) ? !token_is(tokens, at - 1, JOINERS)
                                      : !ends_operand(tokens, at - 1) || is_after_group)
            return at;
    }
}

static size_t chain_end(const struct tokens *tokens, size_t start)
{
    for (size_t at = start;; at++) {
        bool goes_on = token_is_word(tokens, at) && (at == start || token_is(tokens, at - 1, JOINERS));
        if (token_is(tokens, at, "( ["))
            at = token_partner(tokens, at) == SIZE_MAX ? tokens->count - 1 : token_partner(tokens, at);
        else if (token_is(tokens, at, "<") && angle_partner(tokens, at) != SIZE_MAX)
            at = angle_partner(tokens, at);
        else if (!goes_on && !token_is(tokens, at, JOINERS))
            return at;
    }
}

static struct underline span_of(const struct tokens *tokens, size_t start, size_t end)
{
    if (end <= start)
        return (struct underline){0};
    const struct token *first = &tokens->items[start], *last = &tokens->items[end - 1];
    return (struct underline){first->column, last->column + (int)strlen(last->text) - first->column};
}

static struct underline rest_of_statement(const struct tokens *tokens, size_t start)
{
    size_t end = start;
    while (end < tokens->count && !token_is(tokens, end, ";"))
        end++;
    return span_of(tokens, start, end);
}

// gcc gives each call in `a << b << c` the column of the last operand.
static bool is_infix_operator(const char *function)
{
    const char *symbol = function ? text_after(strstr(function, "operator"), "operator") : NULL;
    return symbol && *symbol && strchr("<>+-/%=!&|^", *symbol) && !text_starts(symbol, "->");
}

static struct underline chain_underline(const struct tokens *tokens, size_t at, struct underlined instruction)
{
    size_t start = token_is(tokens, at, "*") ? at + 1 : chain_start(tokens, at);
    size_t end =
        token_is(tokens, at, ") ]") && token_partner(tokens, at) == SIZE_MAX ? at + 1 : chain_end(tokens, start);
    if (token_is(tokens, start - 1, "*") && !ends_operand(tokens, start - 2) && (!instruction.is_call || at < start))
        start--;
    struct tokens chain = {tokens->items + start, end - start, 0};
    bool is_only_a_name = !tokens_have(&chain, "( ) [ ] -> *");
    // The access is in an argument, which may stand on a later line.
    bool is_open_call = token_is(tokens, start + 1, "(") && token_partner(tokens, start + 1) == SIZE_MAX;
    bool is_innocent = instruction.is_call ? is_only_a_name : is_open_call;
    return is_innocent ? (struct underline){0} : span_of(tokens, start, end);
}

struct underline underline_find(const struct tokens *line, struct underlined instruction)
{
    size_t at = 0;
    while (at < line->count && line->items[at].column + (int)strlen(line->items[at].text) <= instruction.column)
        at++;
    if (at == line->count || line->items[at].column > instruction.column || is_infix_operator(instruction.callee))
        return (struct underline){0};
    if (token_is(line, at, "return throw delete new"))
        return rest_of_statement(line, at);
    // What is read for a plain variable lies to the right of it.
    size_t sign = token_is(line, at + 1, "=") ? at + 1 : at;
    if (token_is(line, sign, "=") && is_name(line, sign - 1) && !token_is(line, sign - 2, JOINERS) &&
        !instruction.is_write)
        return rest_of_statement(line, sign + 1);
    if (token_is(line, at, "++ --"))
        at = ends_operand(line, at - 1) ? at - 1 : at + 1;
    if (token_is(line, at, "/ %") && !instruction.is_call)
        return span_of(line, at, at + 1 + token_is(line, at + 1, "="));
    if (token_is(line, at, "=") && instruction.is_write && !instruction.is_call && ends_operand(line, at - 1))
        return chain_underline(line, at - 1, instruction);
    bool is_dereference = token_is(line, at, "*") && !ends_operand(line, at - 1);
    bool is_in_chain = is_name(line, at) || token_is(line, at, "( ) [ ] " JOINERS);
    return is_dereference || is_in_chain ? chain_underline(line, at, instruction) : (struct underline){0};
}
