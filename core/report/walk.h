// Going through folders of saved reports, in constant memory.
#pragma once

#include "core/base/error.h"

#include <stdint.h>

struct walk {
    bool shows_progress;
    const size_t *cause_count; // for that line; may be NULL
    bool should_stop;          // a visitor may set it
    bool wants_cores;
    size_t read; // reports
    size_t skipped;
};

struct folder_entry {
    const char *path, *name;
    int64_t time_ns; // when it was written
};

// Returns false for a file that is of no use, which is then named and skipped.
typedef bool entry_visitor(const struct folder_entry *entry, void *argument, struct error *error);

// Takes a file, or a folder with all the files of the store's kinds below it. Complains and fails if there is none.
bool folder_walk(struct walk *walk, const char *path, entry_visitor *visit, void *argument);
