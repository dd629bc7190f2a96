#include "core/source/lexer.h"

#include "core/base/text.h"

#include <ctype.h>
#include <string.h>

enum { TOKENS_MAX = 2000, RAW_DELIMITER_MAX = 16 };

// One that is not closed ends with its line.
static size_t literal_length(const char *at)
{
    const char *end = at + 1;
    for (; *end && *end != *at && *end != '\n'; end++)
        end += *end == '\\' && end[1];
    return (size_t)(end - at) + (*end == *at);
}

// Of R"delimiter(...)delimiter", from its quote. 0 if it is none.
static size_t raw_string_length(const char *quote)
{
    char closing[RAW_DELIMITER_MAX + sizeof ")\""] = ")";
    size_t size = strcspn(quote + 1, "( \"\n");
    if (size > RAW_DELIMITER_MAX || quote[1 + size] != '(')
        return 0;
    memcpy(closing + 1, quote + 1, size);
    closing[1 + size] = '"';
    const char *end = text_after(strstr(quote, closing), closing);
    return end ? (size_t)(end - quote) : 0;
}

static char *blank(char *at, size_t size)
{
    for (const char *end = at + size; at < end; at++)
        *at = *at == '\n' ? '\n' : ' ';
    return at;
}

char *comments_blank(char *at, const char *until)
{
    for (const char *start = at; at < until && *at;) {
        at += strcspn(at, "/\"'\n");
        size_t raw = *at == '"' && at > start && at[-1] == 'R' ? raw_string_length(at) : 0;
        bool separates_digits = *at == '\'' && at > start && isxdigit((unsigned char)at[-1]) &&
                                isxdigit((unsigned char)at[1]) && at[2] != '\'';
        const char *closing = text_starts(at, "/*") ? strstr(at + 2, "*/") : NULL;
        if (closing)
            at = blank(at, (size_t)(closing + 2 - at));
        else if (text_starts(at, "//"))
            at = blank(at, strcspn(at, "\n"));
        else if (raw && memchr(at, '\n', raw)) // its later lines are no code
            at = blank(at, raw);
        else if (raw)
            at += raw;
        else
            at += (*at == '"' || *at == '\'') && !separates_digits ? literal_length(at) : *at != '\0';
    }
    return at;
}

static size_t token_length(const char *at)
{
    static const char *const pairs[] = {"->", "::", "++", "--", "&&", "||", "==", "!="};
    if (*at == '"' || *at == '\'')
        return literal_length(at);
    const char *end = at;
    while (is_identifier_byte(*end) || (*end == '\'' && isdigit((unsigned char)*at)))
        end++;
    if (end > at)
        return (size_t)(end - at);
    return text_starts_any(at, pairs, COUNT_OF(pairs)) ? 2 : 1;
}

void line_tokens_add(struct arena *arena, const char *code, int line, struct tokens *tokens)
{
    for (const char *at = code; at && *at && tokens->count < TOKENS_MAX;) {
        size_t spaces = strspn(at, " \t\r\f\v"), length = at[spaces] ? token_length(at + spaces) : 0;
        if (length)
            VECTOR_PUSH(arena, tokens,
                        {arena_strndup(arena, at + spaces, length), line, (int)(at + spaces - code) + 1,
                         .follows_space = spaces || at == code});
        at += spaces + length;
    }
}

bool tokens_have(const struct tokens *tokens, const char *texts)
{
    FOR_EACH (token, tokens)
        if (text_among(token->text, texts))
            return true;
    return false;
}

bool token_is(const struct tokens *tokens, size_t index, const char *texts)
{
    return index < tokens->count && text_among(tokens->items[index].text, texts);
}

bool token_is_word(const struct tokens *tokens, size_t index)
{
    return index < tokens->count && is_identifier_byte(tokens->items[index].text[0]);
}

size_t token_partner(const struct tokens *tokens, size_t index)
{
    bool is_opening = token_is(tokens, index, "( [");
    int depth = 0;
    for (size_t at = index; at < tokens->count; at = is_opening ? at + 1 : at - 1) {
        depth += token_is(tokens, at, "( [") - token_is(tokens, at, ") ]");
        if (!depth)
            return at == index ? SIZE_MAX : at;
    }
    return SIZE_MAX;
}

const char *tokens_text(struct arena *arena, const struct tokens *tokens, size_t start, size_t end)
{
    struct buffer text = buffer_in(arena);
    for (size_t i = start; i < end; i++) {
        bool is_spaced = i > start && tokens->items[i].follows_space && !token_is(tokens, i, ". ->") &&
                         !token_is(tokens, i - 1, ". -> (");
        buffer_printf(&text, "%s%s", is_spaced ? " " : "", tokens->items[i].text);
    }
    return text.text;
}

bool token_is_unevaluated(const struct tokens *tokens, size_t index)
{
    for (size_t opening = 1; opening < index; opening++) {
        if (!token_is(tokens, opening - 1, "sizeof decltype typeof __typeof__ alignof") ||
            !token_is(tokens, opening, "("))
            continue;
        size_t closing = token_partner(tokens, opening);
        if (closing != SIZE_MAX && closing > index)
            return true;
    }
    return false;
}
