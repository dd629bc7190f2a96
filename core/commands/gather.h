// Reading folders of saved reports into causes.
#pragma once

#include "config/settings.h"
#include "core/report/causes.h"
#include "core/report/walk.h"
#include "core/symbolize/symbolizer.h"

// Of a report that was only counted.
struct counted_sighting {
    const char *fingerprint;
    struct sighting sighting;
};

struct gathering {
    const struct settings *settings;
    struct causes *causes;
    struct symbolizer *symbolizer;
    struct walk walk;
    struct table counts_by_fingerprint, resolved_fingerprints;
    struct strings counted_fingerprints, cores;
    struct VECTOR_OF(struct counted_sighting) sightings;
};

// Takes a report file, or a folder with all below it. Unusable files are named and skipped.
bool gather_path(struct gathering *gathering, const char *path);
// Keeps a copy, if it is the first of its cause. NULL if it is expected.
struct cause *gather_report(struct gathering *gathering, struct report *report, int64_t time_ns);
// Adds the reports that were only counted.
void gather_finish(struct gathering *gathering);
