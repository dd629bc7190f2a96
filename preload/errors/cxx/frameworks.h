// Tells a test framework's handler for unexpected exceptions from all others, with no symbols and no system call.
#pragma once

#include "preload/errors/cxx/clauses.h"

#include <stdbool.h>

enum handler_sort {
    HANDLER_OF_PROGRAM,
    HANDLER_FAILS_TEST,
    HANDLER_MAY_DESCRIBE, // doctest has one like it, for expected exceptions too
};

enum handler_sort handler_sort_of(const struct clauses *clauses);
bool handler_is_googletests(const struct clauses *clauses);
// Whether a framework throws this type to leave a test whose result it has already.
bool type_is_frameworks(const char *name);
// Whether the frame at that stack pointer has an assertion of doctest's that an exception has just failed.
bool doctest_assertion_has_failed(uint64_t stack_pointer);
