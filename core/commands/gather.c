#include "core/commands/gather.h"

#include "core/attribute/attribute.h"
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/inspect/saved.h"
#include "core/report/cores.h"
#include "core/report/json.h"
#include "core/report/store.h"

#include <string.h>
#include <unistd.h>

enum { FINGERPRINT_LENGTH = 16 };

struct cause *gather_report(struct gathering *gathering, struct report *report, int64_t time_ns)
{
    struct causes *causes = gathering->causes;
    analyze_expectation(report, gathering->settings);
    if (!report->expected && !causes_find(causes, report->fingerprint))
        report = report_copy(causes->arena, report);
    if (!report || report->expected)
        return NULL;
    causes_add(causes, report, time_ns);
    return causes_find(causes, report->fingerprint);
}

static bool file_gather(struct gathering *gathering, const char *path, int64_t time_ns, struct error *error)
{
    SCOPED_ARENA(arena);
    struct causes *causes = gathering->causes;
    struct buffer content = buffer_in(arena);
    if (!file_read(path, REPORT_FILE_MAX, &content, error))
        return false;
    struct report *report =
        gathering->symbolizer || gathering->settings->expectations.count ? NULL : report_parse_head(arena, &content);
    if (!report || !causes_find(causes, report->fingerprint))
        report = report_parse_file(arena, path, &content, error);
    if (!report)
        return false;
    if (gathering->symbolizer) {
        void **renamed = table_text_slot(causes->arena, &gathering->resolved_fingerprints, report->fingerprint);
        saved_resolve(report, gathering->symbolizer, gathering->settings);
        *renamed = *renamed ? *renamed : arena_strdup(causes->arena, report->fingerprint);
    }
    gather_report(gathering, report, time_ns);
    return true;
}

static bool count_gather(struct gathering *gathering, const char *path, const char *name, struct error *error)
{
    struct arena *arena = gathering->causes->arena;
    int descriptor = file_open(path, error);
    int64_t count = store_read_count(descriptor);
    if (descriptor >= 0)
        close(descriptor);
    if (count < 0)
        return error_set(error, "%s: is not a count of reports", path);
    const char *fingerprint = arena_strndup(arena, name, FINGERPRINT_LENGTH);
    void **total = table_text_slot(arena, &gathering->counts_by_fingerprint, fingerprint);
    if (!*total)
        VECTOR_PUSH(arena, &gathering->counted_fingerprints, fingerprint);
    *total = (void *)((intptr_t)*total + count);
    return true;
}

static bool sighting_gather(struct gathering *gathering, const char *path, const char *name, struct error *error)
{
    struct arena *arena = gathering->causes->arena;
    struct counted_sighting counted = {.fingerprint = arena_strndup(arena, name, FINGERPRINT_LENGTH)};
    SCOPED_ARENA(scratch);
    struct sighting read;
    if (!store_read_sighting(scratch, path, &read, error))
        return false;
    counted.sighting = (struct sighting){arena_strdup(arena, read.time), arena_strdup(arena, read.host),
                                         arena_strdup(arena, read.release), arena_strdup(arena, read.first_time)};
    VECTOR_PUSH(arena, &gathering->sightings, counted);
    return true;
}

static bool entry_gather(const struct folder_entry *entry, void *argument, struct error *error)
{
    struct gathering *gathering = argument;
    if (text_ends(entry->name, COUNT_ENDING))
        return count_gather(gathering, entry->path, entry->name, error);
    if (text_ends(entry->name, SIGHTING_ENDING))
        return sighting_gather(gathering, entry->path, entry->name, error);
    if (text_ends(entry->name, CORE_ENDING)) {
        VECTOR_PUSH(gathering->causes->arena, &gathering->cores, arena_strdup(gathering->causes->arena, entry->path));
        return true;
    }
    return file_gather(gathering, entry->path, entry->time_ns, error);
}

bool gather_path(struct gathering *gathering, const char *path)
{
    return folder_walk(&gathering->walk, path, entry_gather, gathering);
}

static struct cause *cause_of_saved(struct gathering *gathering, const char *fingerprint)
{
    struct causes *causes = gathering->causes;
    const char *renamed = *table_text_slot(causes->arena, &gathering->resolved_fingerprints, fingerprint);
    return causes_find(causes, renamed ? renamed : fingerprint);
}

static void core_gather(struct gathering *gathering, const char *path)
{
    struct arena *arena = gathering->causes->arena;
    struct cause *cause = cause_of_saved(gathering, arena_strndup(arena, path_name(path), FINGERPRINT_LENGTH));
    struct saved_core *core = cause ? saved_core_read(arena, path) : NULL;
    if (core && (!cause->example->core || saved_core_is_of(core, cause->example)))
        cause->example->core = core;
}

void gather_finish(struct gathering *gathering)
{
    struct causes *causes = gathering->causes;
    FOR_EACH (path, &gathering->cores)
        core_gather(gathering, *path);
    FOR_EACH (counted, &gathering->sightings) {
        struct cause *cause = cause_of_saved(gathering, counted->fingerprint);
        if (cause)
            sightings_add(causes->arena, &cause->sightings, counted->sighting);
    }
    FOR_EACH (fingerprint, &gathering->counted_fingerprints) {
        struct cause *cause = cause_of_saved(gathering, *fingerprint);
        int64_t count =
            cause ? (intptr_t)*table_text_slot(causes->arena, &gathering->counts_by_fingerprint, *fingerprint) : 0;
        if (cause)
            cause->count += count;
    }
}
