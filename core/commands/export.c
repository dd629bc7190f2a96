// faultline export. The folder is the only record of what has been exported: a report whose file is there, even
// emptied, is passed over.
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/commands/commands.h"
#include "core/inspect/saved.h"
#include "core/privacy/mask.h"
#include "core/privacy/program_text.h"
#include "core/render/export/exporter.h"
#include "core/report/store.h"
#include "core/report/walk.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { STEM_MAX = 100 };

struct export_run {
    const struct settings *settings;
    struct walk walk;
    size_t written, present, expected;
    int folder;
    struct symbolizer *symbolizer;
};

static const struct exporter *exporter_of(const struct export_run *run)
{
    return run->settings->export_format == EXPORT_SENTRY ? &sentry_exporter : &otlp_exporter;
}

static const char *stem_of(struct arena *arena, const char *name)
{
    size_t length = strlen(name) - (text_ends(name, ".json") ? strlen(".json") : 0);
    return arena_strndup(arena, name, length < STEM_MAX ? length : STEM_MAX);
}

// With the version and variant of a random UUID, which Sentry asks for.
static const char *id_of(struct arena *arena, const char *stem)
{
    uint64_t high = hash_text(HASH_START, stem), low = hash_text(high, stem);
    return arena_printf(arena, "%016" PRIx64 "%016" PRIx64, (high & ~UINT64_C(0xf000)) | 0x4000,
                        low >> 2 | UINT64_C(1) << 63);
}

static bool is_present(struct export_run *run, struct arena *arena, const char *stem)
{
    const char *name = arena_printf(arena, "%s%s", stem, exporter_of(run)->ending);
    bool is_there = faccessat(run->folder, name, F_OK, 0) == 0;
    run->present += is_there;
    return is_there;
}

static bool report_export(struct export_run *run, const struct export_item *item, const char *stem, struct error *error)
{
    struct report *report = item->report;
    struct buffer text = buffer_in(report->arena);
    if (run->symbolizer)
        saved_resolve(report, run->symbolizer, run->settings);
    report_mask(report, &(struct secrets){.arena = report->arena,
                                          .words = &run->settings->secrets}); // it may have been saved without that
    if (!run->settings->program_text)
        report_drop_program_text(report);
    export_render(exporter_of(run), item, &text);
    run->walk.should_stop =
        !file_write_whole(run->folder, arena_printf(report->arena, "%s%s", stem, exporter_of(run)->ending), &text);
    if (run->walk.should_stop)
        return error_set(error, "%s: %s", run->settings->export_dir, strerror(errno));
    run->written++;
    return true;
}

// Two shards may each have a crash.json, so a name that people gave says nothing without the content.
static bool entry_export(const struct folder_entry *entry, void *argument, struct error *error)
{
    SCOPED_ARENA(arena);
    struct export_run *run = argument;
    const char *stem = stem_of(arena, entry->name);
    bool is_unique = store_name_is_unique(entry->name);
    struct buffer content = buffer_in(arena);
    if (store_name_is_tally(entry->name) || (is_unique && is_present(run, arena, stem)))
        return true;
    if (!file_read(entry->path, REPORT_FILE_MAX, &content, error))
        return false;
    if (!is_unique)
        stem = arena_printf(arena, "%s-%016" PRIx64, stem, hash_text(HASH_START, content.text));
    if (!is_unique && is_present(run, arena, stem))
        return true;
    struct report *report = report_parse_file(arena, entry->path, &content, error);
    if (!report)
        return false;
    run->expected += report->expected != NULL;
    return report->expected ||
           report_export(run, &(struct export_item){report, id_of(arena, stem), entry->time_ns}, stem, error);
}

// Two runs at once take turns, or one could write again a file that has been sent and emptied meanwhile.
static void folder_lock(struct arena *arena, int folder)
{
    int lock = openat(folder, ".", O_RDONLY | O_CLOEXEC);
    descriptor_defer_close(arena, lock);
    flock(lock, LOCK_EX);
}

int command_export(struct invocation *invocation)
{
    const struct settings *settings = invocation->settings;
    struct arena *arena = invocation->arena;
    struct error error;
    if (settings->export_format == EXPORT_UNCHOSEN || !settings->export_dir) {
        complain("export needs --format sentry or --format otlp, and --output DIR");
        return EXIT_USAGE;
    }
    struct export_run run = {.settings = settings,
                             .walk.shows_progress = isatty(STDERR_FILENO),
                             .folder = store_folder_open(arena, settings->export_dir, &error),
                             .symbolizer = saved_symbolizer(settings)};
    if (run.folder < 0)
        return command_refuse(&error);
    folder_lock(arena, run.folder);
    for (char **path = invocation->operands; *path; path++)
        if (!folder_walk(&run.walk, *path, entry_export, &run) || run.walk.should_stop)
            return EXIT_USAGE;
    printf("faultline: %s exported, %zu there already", text_count(arena, run.written, "report"), run.present);
    if (run.expected)
        printf(", %zu left out as no failure", run.expected);
    puts("");
    return run.walk.skipped && !run.walk.read ? EXIT_USAGE : 0;
}
