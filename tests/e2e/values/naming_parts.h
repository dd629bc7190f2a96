// What the parts of the naming generator share.
#pragma once

#include "core/base/buffer.h"
#include "tests/e2e/values/naming_generator.h"

enum { TYPES = 6, MEMBERS = 14, ROOTS_MAX = 5, ELEMENTS = 4 };
// HELD is a pointer inside something of the standard library's; in C it is a LINK.
enum sort { NUMBER, LINK, LINKS, ROWS, NUMBERS, TEXT, CALLBACK, EMBEDDED, PADDING, HELD, SORTS };

struct field {
    enum sort sort;
    int type, holder;
};

// A pointer to a struct, as the source spells it.
struct chain {
    const char *text;
    int type;
};

// The case being written.
struct draft {
    int number, root_count;
    struct chain roots[ROOTS_MAX];
    struct strings live, null; // every pointer that has been given a value
    struct buffer parameters, arguments, locals, members, declarations, setup, handover;
    const char *refill, *store; // a line before the statement, which does not run; one that sets the bad place
    const char *carried_type;   // of a bad value that is made before the statement; else NULL
    struct generated_case expected;
};

struct generator {
    uint64_t state;
    bool is_cxx;
    struct field fields[TYPES][MEMBERS];
    struct buffer out;
    size_t counted_bytes;
    int counted_lines;
    struct draft draft;
};

static inline int pick(struct generator *generator, int bound)
{
    return (int)random_below(&generator->state, (uint64_t)bound);
}

// naming_places.c
void types_write(struct generator *generator);
const char *index_pick(struct generator *generator);
// A member of this sort, perhaps inside an embedded struct. `owner` ends in "->" or ".".
struct chain member_pick(struct generator *generator, const char *owner, int type, enum sort sort);
struct chain member_of(struct generator *generator, struct chain owner, enum sort sort);
// A link in each of an array's elements, of which only that of index 2 is NULL. Its text has the index `n`, or is NULL.
struct chain row_chain_find(struct generator *generator);
// Its text is NULL if the links that have their values already leave no such chain.
struct chain chain_find(struct generator *generator, bool is_live);

// naming_statements.c: fills in the draft's statement and expressions. A carried value is called `bad`.
void statement_make(struct generator *generator);
