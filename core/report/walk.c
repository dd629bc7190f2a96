#include "core/report/walk.h"

#include "core/base/clock.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/report/cores.h"
#include "core/report/store.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FOLDER_DEPTH_MAX = 16, PROGRESS_EVERY = 1000 };

struct visit {
    struct walk *walk;
    entry_visitor *visitor;
    void *argument;
};

static void progress_clear(const struct walk *walk)
{
    if (walk->shows_progress && walk->read >= PROGRESS_EVERY)
        fputs("\r\033[K", stderr);
}

static bool name_is_wanted(const struct walk *walk, const char *name)
{
    return (text_ends(name, ".json") && !text_ends(name, OTLP_ENDING)) || store_name_is_tally(name) ||
           (walk->wants_cores && text_ends(name, CORE_ENDING));
}

static void entry_visit(const struct visit *visit, const char *path, const char *name, int depth);

// Entry by entry: a listing of a large folder would take memory for each report.
static void folder_visit(const struct visit *visit, const char *path, int depth)
{
    DIR *folder = opendir(path);
    if (!folder) {
        complain("skipped %s: %s", path, strerror(errno));
        visit->walk->skipped++;
        return;
    }
    for (const struct dirent *entry; !visit->walk->should_stop && (entry = readdir(folder));) {
        SCOPED_ARENA(arena);
        bool may_be_folder = depth < FOLDER_DEPTH_MAX && (entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN);
        if (entry->d_name[0] != '.' && (may_be_folder || name_is_wanted(visit->walk, entry->d_name)))
            entry_visit(visit, arena_printf(arena, "%s%s%s", path, text_ends(path, "/") ? "" : "/", entry->d_name),
                        entry->d_name, depth + 1);
    }
    closedir(folder);
}

static void entry_visit(const struct visit *visit, const char *path, const char *name, int depth)
{
    struct walk *walk = visit->walk;
    struct stat file = {0};
    struct error error;
    if (stat(path, &file) == 0 && S_ISDIR(file.st_mode)) {
        if (depth <= FOLDER_DEPTH_MAX)
            folder_visit(visit, path, depth);
        return;
    }
    struct folder_entry entry = {path, name, file.st_mtim.tv_sec * NS_PER_SECOND + file.st_mtim.tv_nsec};
    if (!visit->visitor(&entry, visit->argument, &error)) {
        progress_clear(walk);
        complain("%s%s", walk->should_stop ? "" : "skipped ", error.message);
        walk->skipped++;
    } else if (!store_name_is_tally(name) && !text_ends(name, CORE_ENDING) && ++walk->read % PROGRESS_EVERY == 0 &&
               walk->shows_progress) {
        SCOPED_ARENA(arena);
        fprintf(stderr, "\rfaultline: %s", text_count(arena, walk->read, "report"));
        if (walk->cause_count)
            fprintf(stderr, ", %s", text_count(arena, *walk->cause_count, "cause"));
    }
}

bool folder_walk(struct walk *walk, const char *path, entry_visitor *visit, void *argument)
{
    if (access(path, R_OK) != 0) {
        complain("%s: %s", path, strerror(errno));
        return false;
    }
    entry_visit(&(struct visit){walk, visit, argument}, path, path_name(path), 0);
    progress_clear(walk);
    return true;
}
