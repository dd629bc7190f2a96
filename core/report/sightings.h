// When, on which hosts and in which releases a cause has been seen.
#pragma once

#include "core/base/table.h"
#include "core/report/report.h"

// Any of these may be NULL.
struct sighting {
    const char *time, *host, *release;
    const char *first_time; // where it stands for several, and `time` is the last one's
};

struct sightings {
    char first[sizeof "2031-01-05T10:00:01Z"], last[sizeof "2031-01-05T10:00:01Z"]; // empty if no report has a time
    struct table hosts;                                                             // a set
    struct strings releases;
    bool has_more_hosts, has_more_releases;
};

struct sighting sighting_of(const struct report *report);
void sightings_add(struct arena *arena, struct sightings *sightings, struct sighting sighting);
void sightings_sort(struct sightings *sightings);
// "first seen 2031-01-05 10:00 UTC, last 2031-01-07 08:12 UTC, on 3 hosts, in releases 1.9, 1.10". NULL if nothing is
// known.
const char *sightings_describe(struct arena *arena, const struct sightings *sightings);
