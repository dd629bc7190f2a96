// What `faultline run` is told of a program that is about to start, and whether the shim can load into it.
#pragma once

#include "preload/wire/notices.h"

#include <stdbool.h>

struct program {
    const char *file;
    char *const *arguments, *const *environment;
    bool is_sought;     // along PATH
    const char *folder; // that a relative file starts at: NULL for ours, and "" for an unknown one
};

enum program_fitness { PROGRAM_IS_MISSING, PROGRAM_IS_FIT, PROGRAM_WOULD_REFUSE_SHIM };

// Makes the notice one of its start.
enum program_fitness program_describe(const struct program *program, struct wire_notice *notice);
// Makes it one that says what this process runs now.
void program_describe_self(struct wire_notice *notice);
