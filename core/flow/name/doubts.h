// Why a name that is true of the machine code may still not be the one that the statement used.
#pragma once

#include "core/flow/name/spelling.h"

// Even if the statement spells it.
bool candidate_is_in_doubt(const struct statement *statement, const struct candidate *candidate);
// Behind a macro or an inlined accessor, or without the source.
bool candidate_may_go_unspelled(const struct statement *statement, const struct candidate *candidate);
// DWARF may show the next statement's `node = node->next` as done, while this one's access of `node->next->key` is
// still to come. Then `node` holds the value, and is not what was used.
bool name_is_overtaken(const struct statement *statement, const struct candidates *candidates, const struct name *name);
