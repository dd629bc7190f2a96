#include "core/source/lexer.h"

#include "core/base/text.h"

#include <ctype.h>
#include <string.h>

enum { TOKENS_MAX = 2000 };

struct reader {
    struct arena *arena;
    struct tokens tokens;
    bool is_in_comment;
};

static size_t token_length(const char *at)
{
    const char *end = at;
    if (*at == '"' || *at == '\'') {
        for (end++; *end && *end != *at; end++)
            end += *end == '\\' && end[1];
        return (size_t)(end - at) + (*end != '\0');
    }
    while (is_identifier_byte(*end))
        end++;
    if (end > at)
        return (size_t)(end - at);
    bool is_pair = text_starts(at, "->") || text_starts(at, "::") || text_starts(at, "++") || text_starts(at, "--") ||
                   text_starts(at, "&&") || text_starts(at, "==");
    return is_pair ? 2 : 1;
}

static void line_read(struct reader *reader, const char *text, int line)
{
    const char *previous_end = NULL;
    for (const char *at = text; *at && reader->tokens.count < TOKENS_MAX;) {
        if (text_starts(at, reader->is_in_comment ? "*/" : "/*")) {
            reader->is_in_comment = !reader->is_in_comment;
            at += 2;
        } else if (reader->is_in_comment || isspace((unsigned char)*at)) {
            at++;
        } else if (text_starts(at, "//")) {
            return;
        } else {
            size_t length = token_length(at);
            VECTOR_PUSH(reader->arena, &reader->tokens,
                        {arena_strndup(reader->arena, at, length), line, (int)(at - text) + 1, at != previous_end});
            previous_end = at += length;
        }
    }
}

// Whether a statement ends with this token, at the end of its line.
static bool ends_statement(const struct tokens *tokens, size_t index)
{
    if (index + 1 < tokens->count && tokens->items[index + 1].line == tokens->items[index].line)
        return false;
    bool ends_head = token_is(tokens, index, ")") && token_is_word(tokens, index + 1); // of an if or a loop
    return ends_head || token_is(tokens, index, "; { }");
}

struct tokens statement_tokens(struct arena *arena, const struct excerpt *source, int line)
{
    if (!excerpt_line(source, line))
        return (struct tokens){0};
    struct reader reader = {.arena = arena};
    for (size_t i = 0; i < source->lines.count; i++)
        line_read(&reader, source->lines.items[i], source->first_line + (int)i);
    const struct tokens *all = &reader.tokens;
    size_t start = 0, end = 0;
    for (; end < all->count && (all->items[end].line < line || !ends_statement(all, end)); end++)
        if (all->items[end].line < line && ends_statement(all, end))
            start = end + 1;
    end += end < all->count;
    return end > start ? (struct tokens){all->items + start, end - start, 0} : (struct tokens){0};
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
