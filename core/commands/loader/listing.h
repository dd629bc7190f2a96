// What the system's loader says when it is asked to list a program's libraries. It runs nothing of the program's then.
#pragma once

#include "core/base/vector.h"
#include "core/report/surroundings.h"

struct listing_request {
    const char *program;
    const char *library_path, *folder; // the value of LD_LIBRARY_PATH and the working directory; either may be NULL
    bool binds_symbols;                // which takes longer
    const char
        *without_own_paths; // the libraries, with a colon between two, whose RPATH or RUNPATH it is to ignore; or NULL
};

struct listed_library {
    const char *name, *path; // the path is NULL if it was not found
    struct strings sources;  // that were searched, such as "LD_LIBRARY_PATH"; the last had it
};

struct listing {
    bool is_made;
    struct VECTOR_OF(struct listed_library) libraries;
    struct seen_loader error; // the first, as far as its message tells
};

struct listing listing_make(struct arena *arena, const struct listing_request *request);
// By its name or its path. NULL if it is not listed.
const struct listed_library *listing_find(const struct listing *listing, const char *library);
