// Writes seeded C and C++ programs in which the bad value's name and way are known. argv[1] chooses the case.
#pragma once

#include "tests/support/harness.h"

// A line that the bad value passes, and its names there, each between two bars: "|copy|passed|".
struct way_line {
    int line;
    const char *names;
};

struct generated_case {
    const char *expression, *other_expression; // what is NULL or zero; an assignment gives it two names
    const char *statement;
    int first_line, last_line; // of the statement
    struct VECTOR_OF(struct way_line) way;
    int producing_line; // 0 if the statement itself makes the value
    int storing_line;   // has just put the value where the statement reads it, so an optimiser may carry it over
    const char *producer;
    bool is_unprovable; // a callee had its address, or a branch that left no trace chose between two sources
};

struct generated_program {
    const char *source;
    struct generated_cases VECTOR_OF(struct generated_case) cases;
};

struct generated_program program_generate(uint64_t seed, int case_count, bool is_cxx);
