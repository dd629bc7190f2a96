// The one lexer for C and its kin. Tokens only ever spell or mark what the machine code has decided.
#pragma once

#include "core/base/vector.h"

struct token {
    const char *text;
    int line, column; // from 1, in bytes
    bool follows_space;
};

struct tokens VECTOR_OF(struct token);

// Overwrites the comments from `at` on with spaces, at least as far as `until`. Returns where to go on.
char *comments_blank(char *at, const char *until);
// Appends those of a line that has no comments. It may be NULL.
void line_tokens_add(struct arena *arena, const char *code, int line, struct tokens *tokens);

// Any index is safe to pass.
bool token_is(const struct tokens *tokens, size_t index, const char *texts);
bool token_is_word(const struct tokens *tokens, size_t index);
bool tokens_have(const struct tokens *tokens, const char *texts);
// The bracket that matches the one at `index`, or SIZE_MAX.
size_t token_partner(const struct tokens *tokens, size_t index);
// Whether it lies in the brackets of a sizeof or the like.
bool token_is_unevaluated(const struct tokens *tokens, size_t index);
// From `start` up to `end`, on one line.
const char *tokens_text(struct arena *arena, const struct tokens *tokens, size_t start, size_t end);
