#include "core/render/causes.h"
#include "core/report/json.h"

static json_t *producers_to_json(struct arena *arena, const struct cause *cause)
{
    json_t *places = json_array();
    FOR_EACH (producer, &cause->producers)
        json_array_append_new(places, json_pack("{so si so sI}", "file", json_text(arena, producer->file), "line",
                                                producer->line, "function", json_text(arena, producer->function),
                                                "count", (json_int_t)producer->count));
    return places;
}

static json_t *sightings_to_json(struct arena *arena, const struct sightings *sightings)
{
    return json_pack("{so so sI so}", "first_seen", json_text(arena, *sightings->first ? sightings->first : NULL),
                     "last_seen", json_text(arena, *sightings->last ? sightings->last : NULL), "hosts",
                     (json_int_t)sightings->hosts.count, "releases", json_texts(arena, &sightings->releases));
}

void render_causes_json(const struct causes *causes, struct buffer *out)
{
    struct arena *arena = causes->arena;
    json_t *groups = json_array();
    FOR_EACH (entry, &causes->list) {
        const struct cause *cause = *entry;
        const struct report *report = cause->example;
        json_t *tests = json_array();
        FOR_EACH (test, &cause->tests)
            json_array_append_new(tests, json_text(arena, test->label));
        json_t *group = json_pack("{so so so so sI so sb so}", "fingerprint", json_text(arena, report->fingerprint),
                                  "kind", json_text(arena, report_kind_word(report)), "summary",
                                  json_text(arena, cause_whole_summary(cause)), "culprit",
                                  frame_to_json(arena, report->culprit), "count", (json_int_t)cause->count, "tests",
                                  tests, "known", cause->known, "produced", producers_to_json(arena, cause));
        json_t *sightings = sightings_to_json(arena, &cause->sightings);
        json_object_update(group, sightings);
        json_decref(sightings);
        json_array_append_new(groups, group);
    }
    const struct coverage *coverage = &causes->coverage;
    json_t *guard = coverage->allocated || coverage->unguarded_processes
                        ? json_pack("{sI sI sI}", "guarded", (json_int_t)coverage->guarded, "allocated",
                                    (json_int_t)coverage->allocated, "unguarded_processes",
                                    (json_int_t)coverage->unguarded_processes)
                        : NULL;
    json_t *counted = causes_counted(causes) ? json_pack("{sI sI}", "assertions", (json_int_t)causes->assertions,
                                                         "exceptions", (json_int_t)causes->unreported_exceptions)
                                             : NULL;
    json_finish(
        json_pack("{si so so* so*}", "schema", REPORT_SCHEMA, "groups", groups, "guard", guard, "counted", counted),
        JSON_FOR_PEOPLE, out);
}
