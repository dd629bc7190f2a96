#pragma once

#include "core/base/table.h"
#include "core/report/report.h"

// The frame's line with `context` lines either side and its column marked. NULL, with a note, if it cannot be read.
struct excerpt *excerpt_read(struct report *report, const struct frame *frame, int context);

// Files that have been read. They live in its arena.
struct source_cache {
    struct arena *arena;
    struct table files;
};

// The same without any note, so NULL also for a file that has changed since the build.
struct excerpt *excerpt_cached(struct arena *arena, struct source_cache *cache, const struct frame *frame, int context);
