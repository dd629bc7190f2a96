// Moves frames in generated code to the places that it was generated from.
#pragma once

#include "config/settings.h"
#include "core/base/table.h"
#include "core/report/report.h"

struct map_cache {
    struct report *report;
    const struct settings *settings;
    struct table by_path;
};

// Tries `pushed_maps`, then those in the settings, then FILE.map. A bad map leaves the frame as it is, with a note.
void frame_apply_source_maps(struct map_cache *cache, struct frame *frame, const struct strings *pushed_maps);
