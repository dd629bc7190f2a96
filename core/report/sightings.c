#include "core/report/sightings.h"

#include "core/base/buffer.h"
#include "core/base/text.h"

#include <stdlib.h>
#include <string.h>

enum { HOSTS_MAX = 10000, RELEASES_MAX = 1000, RELEASES_SHOWN = 5 };

struct sighting sighting_of(const struct report *report)
{
    return (struct sighting){.time = report->time, .host = report->host, .release = report->release};
}

// Times of this form sort as text.
static void time_add(struct sightings *sightings, const char *time)
{
    if (!time_parse(time) || strlen(time) + 1 != sizeof sightings->first)
        return;
    if (!*sightings->first || strcmp(time, sightings->first) < 0)
        memcpy(sightings->first, time, sizeof sightings->first);
    if (strcmp(time, sightings->last) > 0)
        memcpy(sightings->last, time, sizeof sightings->last);
}

void sightings_add(struct arena *arena, struct sightings *sightings, struct sighting sighting)
{
    time_add(sightings, sighting.time);
    time_add(sightings, sighting.first_time);
    if (sighting.host && sightings->hosts.count < HOSTS_MAX)
        *table_text_slot(arena, &sightings->hosts, sighting.host) = sightings;
    sightings->has_more_hosts = sightings->hosts.count == HOSTS_MAX;
    if (!sighting.release || strings_contain(&sightings->releases, sighting.release))
        return;
    sightings->has_more_releases = sightings->releases.count == RELEASES_MAX;
    if (!sightings->has_more_releases)
        VECTOR_PUSH(arena, &sightings->releases, arena_strdup(arena, sighting.release));
}

void sightings_sort(struct sightings *sightings)
{
    VECTOR_SORT(&sightings->releases, strings_compare_as_versions);
}

static const char *time_shorten(struct arena *arena, const char *time)
{
    return text_replace(arena, arena_strndup(arena, time, strlen("2031-01-05T10:00")), "T", " ");
}

// The highest are the ones that still matter.
static const char *releases_describe(struct arena *arena, const struct sightings *sightings)
{
    struct strings shown = sightings->releases;
    size_t hidden = shown.count > RELEASES_SHOWN ? shown.count - RELEASES_SHOWN : 0;
    shown = (struct strings){shown.items + hidden, shown.count - hidden, 0};
    const char *list =
        arena_printf(arena, "in release%s %s", shown.count > 1 ? "s" : "", strings_join(arena, &shown, ", "));
    if (sightings->has_more_releases)
        return arena_printf(arena, "%s and many more", list);
    return hidden ? arena_printf(arena, "%s and %zu more", list, hidden) : list;
}

const char *sightings_describe(struct arena *arena, const struct sightings *sightings)
{
    struct strings parts = {0};
    const char *first = time_shorten(arena, sightings->first), *last = time_shorten(arena, sightings->last);
    if (*first)
        VECTOR_PUSH(arena, &parts,
                    text_equal(first, last) ? arena_printf(arena, "first and last seen %s UTC", first)
                                            : arena_printf(arena, "first seen %s, last %s UTC", first, last));
    if (sightings->hosts.count)
        VECTOR_PUSH(arena, &parts,
                    arena_printf(arena, "on %s%s", text_count(arena, sightings->hosts.count, "host"),
                                 sightings->has_more_hosts ? " or more" : ""));
    if (sightings->releases.count)
        VECTOR_PUSH(arena, &parts, releases_describe(arena, sightings));
    return parts.count ? strings_join(arena, &parts, ", ") : NULL;
}
