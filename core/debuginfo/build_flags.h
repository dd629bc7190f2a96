// How a unit was compiled, as far as its DWARF says.
#pragma once

#include "core/debuginfo/type.h"

struct unit_build {
    const char *source, *module; // their names, without a folder
    // gcc records its options but for the defines, which -g3 adds. clang records them with -grecord-command-line.
    struct strings flags;
};

struct unit_build function_build(struct arena *arena, const struct place *function);
struct unit_build type_build(struct arena *arena, const struct type *type);
