// What to underline where no bad value has been named: the access or the call that failed, or else nothing.
#pragma once

#include "core/report/interpreter.h"
#include "core/source/lexer.h"

// What is known of the instruction.
struct underlined {
    int column; // the compiler's, or 0
    bool is_call, is_write;
    const char *callee; // may be NULL
};

struct underline underline_find(const struct tokens *line, struct underlined instruction);
