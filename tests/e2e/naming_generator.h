// Writes seeded C programs in which the one expression that faults is known. argv[1] chooses the case.
#pragma once

#include "tests/support/harness.h"

struct generated_case {
    const char *expression; // what is NULL or zero
    const char *statement;
};

struct generated_program {
    const char *source;
    struct generated_cases VECTOR_OF(struct generated_case) cases;
};

struct generated_program program_generate(uint64_t seed, int case_count);
