// The source statement around a line, as tokens. It only ever spells what the machine code has decided.
#pragma once

#include "core/report/report.h"

enum { STATEMENT_LINES_AROUND = 8 };

struct token {
    const char *text;
    int line, column; // from 1, in bytes
    bool follows_space;
};

struct tokens VECTOR_OF(struct token);

// Without comments. Compilers may give an access to any line of its statement. Empty if `source` is NULL.
struct tokens statement_tokens(struct arena *arena, const struct excerpt *source, int line);
// Any index is safe to pass.
bool token_is(const struct tokens *tokens, size_t index, const char *texts);
bool token_is_word(const struct tokens *tokens, size_t index);
// The bracket that matches the one at `index`, or SIZE_MAX.
size_t token_partner(const struct tokens *tokens, size_t index);
// Whether it lies in the brackets of a sizeof or the like.
bool token_is_unevaluated(const struct tokens *tokens, size_t index);
// From `start` up to `end`, on one line.
const char *tokens_text(struct arena *arena, const struct tokens *tokens, size_t start, size_t end);
