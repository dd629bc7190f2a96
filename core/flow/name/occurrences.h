// Where a statement spells a path.
#pragma once

#include "core/flow/name/bindings.h"
#include "core/flow/name/site.h"
#include "core/source/lexer.h"

struct token_range {
    size_t start, end;
};

struct occurrence {
    struct token_range whole, marked;
    bool awaits_arrow;     // it is followed by the "->" that comes next
    bool has_unsure_index; // nothing says whether an index as written is the one that was used
};

struct occurrences VECTOR_OF(struct occurrence);

struct statement {
    struct scope *scope;
    struct tokens tokens;
    int line, column;        // of the instruction
    const struct site *site; // for the variables' values; NULL if the statement is no longer running
};

// `marked` is the path itself or one of its owners.
struct occurrences occurrences_of(const struct statement *statement, const struct path *path,
                                  const struct path *marked);
// Whatever has become of its variable since.
bool statement_spells(const struct statement *statement, const struct path *path);
bool range_holds_place(const struct tokens *tokens, struct token_range range, int line, int column);
