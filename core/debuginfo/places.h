// From an address to its source lines, inlined calls and lexical scopes.
#pragma once

#include "core/debuginfo/module.h"

enum language { LANGUAGE_OTHER, LANGUAGE_C, LANGUAGE_CXX };

// A function's part in an address.
struct place {
    const char *function, *file; // the file is absolute if the compiler's directory was
    int line, column, function_line;
    enum language language;
    bool is_line_guessed;  // the compiler gave this instruction no line, so it is that of an earlier one
    uint64_t guessed_from; // an address in that
    bool is_generated_destructor;
    unsigned conduct;      // only in a place that has come from another process, which has no scopes to tell it by
    struct scopes *scopes; // opaque; NULL without DWARF for the function
};

// The innermost inlined call comes first, and the real function last. Empty if the DWARF does not cover the address.
struct places VECTOR_OF(struct place);

const struct places *module_places(struct module *module, uint64_t address);
// The real function at an address, or NULL if the DWARF does not describe one.
const struct place *module_function_place(struct module *module, uint64_t address);
// By what the compiler says of a real function: gcc lists its options, and clang describes calls only when it
// optimises.
bool place_may_be_optimised(const struct place *function);
bool place_is_declared_noreturn(const struct place *function);
// Whether its parameters end in "...".
bool place_is_variadic(const struct place *function);
// Whether both lie in one function or one inlined call.
bool places_share_call(const struct place *left, const struct place *right);

struct code_range {
    uint64_t start, end;
};

struct code_ranges VECTOR_OF(struct code_range);

// The parts of a function or an inlined call, with `bias` added. The one that a function is entered at comes first.
struct code_ranges place_ranges(struct arena *arena, const struct place *function, uint64_t bias);
