// Where DWARF puts a variable, as a formula rather than a number, so that it can be compared with the machine code.
#pragma once

#include "core/debuginfo/variable.h"

enum formula_base {
    BASE_NONE,
    BASE_IMAGE, // where the module is loaded
    BASE_FRAME, // the CFA
    BASE_REGISTER,
    BASE_ENTRY_REGISTER, // what the register held when the function was entered
};

// The formula is base + offset, or with `is_indirect` the word at that address plus `second_offset`.
struct formula {
    enum formula_base base;
    int register_number;
    uint64_t offset, second_offset;
    bool is_indirect;
    bool is_address;                   // the formula gives where the variable is, and not its value
    uint64_t piece_offset, piece_size; // the size is 0 for the whole variable
};

struct formulas VECTOR_OF(struct formula);

// At an address of the real function. Pieces with a more complex formula are left out.
struct formulas variable_formulas(struct arena *arena, const struct variable *variable, const struct place *function,
                                  uint64_t address);

struct stored_variable {
    struct formula formula;
    const struct type *type;
};

struct stored_variables VECTOR_OF(struct stored_variable);

// The variables of a real function, in any scope or inlined call, that lie whole in memory at a register or the CFA.
struct stored_variables function_stored_variables(struct arena *arena, const struct place *function);
