// Writes seeded programs that crash at the end of a chain of calls, with variables of many types in every frame.
#pragma once

#include "tests/support/harness.h"

// Variables are called v1, v2 and so on. Their leaves are the numbers, strings and names that they hold.
struct generated_variable {
    struct strings leaves;
    const char *declaration;
};

struct values_program {
    const char *source;
    struct generated_variables VECTOR_OF(struct generated_variable) variables; // from v1
};

struct values_program values_program_generate(uint64_t seed, bool is_cxx);
