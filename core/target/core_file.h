// A core file from the kernel or gcore. Only its headers, its notes and the pages that are asked for are read.
#pragma once

#include "core/base/error.h"
#include "core/target/build_match.h"
#include "core/target/target.h"

struct core_request {
    const char *path;    // "-" for standard input
    const char *program; // in place of the executable that the core names; may be NULL
    const char *sysroot; // may be NULL
};

// For messages.
const char *core_request_name(const struct core_request *request);
// NULL on failure. `missing_bytes` is how much has been cut off its end.
struct target *core_file_open(struct arena *arena, const struct core_request *request, uint64_t *missing_bytes,
                              struct error *error);
// How the file last opened for a mapped path compared with the one that ran. Another build is never used.
enum build_match core_file_match(struct target *target, const char *path);
