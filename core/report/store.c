#include "core/report/store.h"

#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/report/json.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { LOCK_TRIES = 500, LOCK_PAUSE_US = 2000, LINKS_MAX = 400, SIGHTINGS_MAX = 1000, SIGHTING_BYTES_MAX = 1 << 20 };

// Someone else's link, in a folder that others may write to. Links that may be followed can lead to one too.
static bool path_has_planted_link(struct arena *arena, const char *path, int *links_left)
{
    for (const char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        const char *part = arena_strndup(arena, path, (size_t)(end - path)), *folder = path_folder(arena, part);
        struct stat link, parent;
        if (lstat(part, &link) != 0 || !S_ISLNK(link.st_mode))
            continue;
        if (link.st_uid != geteuid() && link.st_uid != 0 && stat(folder, &parent) == 0 &&
            (parent.st_mode & (S_IWOTH | S_IWGRP)))
            return true;
        char *target = arena_alloc(arena, PATH_MAX);
        if (--*links_left >= 0 && readlink(part, target, PATH_MAX - 1) > 0 &&
            path_has_planted_link(arena, *target == '/' ? target : arena_printf(arena, "%s/%s", folder, target),
                                  links_left))
            return true;
    }
    return false;
}

int store_folder_open(struct arena *arena, const char *path, struct error *error)
{
    if (path_has_planted_link(arena, path, &(int){LINKS_MAX})) {
        error_set(error, "%s: leads through another user's symbolic link", path);
        return -1;
    }
    int folder = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        folder_create(path, 0700);
        folder = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    }
    if (folder < 0)
        error_set(error, "%s: %s", path, strerror(errno));
    descriptor_defer_close(arena, folder);
    return folder;
}

void store_folder_share(struct arena *arena, const char *path)
{
    if (geteuid() != 0 || access(path, F_OK) == 0 || path_has_planted_link(arena, path, &(int){LINKS_MAX}))
        return;
    mode_t mask = umask(0);
    folder_create(path_folder(arena, path), 0755);
    mkdir(path, 01777);
    umask(mask);
}

int64_t store_read_count(int descriptor)
{
    char text[32] = "", *end;
    long long count = pread(descriptor, text, sizeof text - 1, 0) > 0 ? strtoll(text, &end, 10) : -1;
    return count > 0 && count < 1LL << 48 && *end == '\n' ? count : -1;
}

static bool tally_increase(struct arena *arena, int folder, const char *name)
{
    int descriptor = openat(folder, name, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    descriptor_defer_close(arena, descriptor);
    struct stat file;
    if (descriptor < 0 || fstat(descriptor, &file) != 0 || file.st_uid != geteuid() || file.st_nlink != 1)
        return false;
    int tries = 0;
    while (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && tries++ < LOCK_TRIES)
        usleep(LOCK_PAUSE_US);
    int64_t count = tries < LOCK_TRIES ? store_read_count(descriptor) : -1;
    const char *text = arena_printf(arena, "%" PRId64 "\n", count + 1);
    return count > 0 && pwrite(descriptor, text, strlen(text), 0) > 0;
}

// Cores and logs may be read in any order.
static bool sighting_write(struct arena *arena, int folder, const char *path, const char *fingerprint,
                           struct sighting sighting, bool may_add)
{
    const char *source =
        arena_printf(arena, "%s\n%s", sighting.host ? sighting.host : "", sighting.release ? sighting.release : "");
    const char *name =
        arena_printf(arena, "%s-%016" PRIx64 SIGHTING_ENDING, fingerprint, hash_text(HASH_START, source));
    struct sightings all = {0};
    struct sighting earlier;
    bool exists = store_read_sighting(arena, path_join(arena, path, name), &earlier, &(struct error){0});
    if (exists)
        sightings_add(arena, &all, earlier);
    sightings_add(arena, &all, sighting);
    struct buffer text = buffer_in(arena);
    json_finish(json_pack("{so so so so}", "time", json_text(arena, *all.last ? all.last : NULL), "first_time",
                          json_text(arena, *all.first ? all.first : NULL), "host", json_text(arena, sighting.host),
                          "release", json_text(arena, sighting.release)),
                JSON_COMPACT, &text);
    return (may_add || exists) && file_write_whole(folder, name, &text);
}

bool store_read_sighting(struct arena *arena, const char *path, struct sighting *sighting, struct error *error)
{
    struct buffer text = buffer_in(arena);
    if (!file_read(path, SIGHTING_BYTES_MAX, &text, error))
        return false;
    json_t *json = json_loadb(text.text, text.length, 0, NULL);
    bool is_object = json_is_object(json);
    *sighting = (struct sighting){arena_strdup(arena, json_string_value(json_object_get(json, "time"))),
                                  arena_strdup(arena, json_string_value(json_object_get(json, "host"))),
                                  arena_strdup(arena, json_string_value(json_object_get(json, "release"))),
                                  arena_strdup(arena, json_string_value(json_object_get(json, "first_time")))};
    json_decref(json);
    return is_object || error_set(error, "%s: is not a note of where a cause was seen", path);
}

// Returns whether the cause has reached its cap, and was counted instead.
static bool overflow_count(struct arena *arena, int folder, const char *path, const char *fingerprint,
                           struct sighting sighting, int cap)
{
    struct strings tallies = {0};
    int kept = 0, sightings = 0;
    DIR *listing = opendir(path);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        kept += text_starts(entry->d_name, fingerprint) && text_ends(entry->d_name, ".json");
        sightings += text_starts(entry->d_name, fingerprint) && text_ends(entry->d_name, SIGHTING_ENDING);
        if (text_starts(entry->d_name, fingerprint) && text_ends(entry->d_name, COUNT_ENDING))
            VECTOR_PUSH(arena, &tallies, arena_strdup(arena, entry->d_name));
    }
    if (listing)
        closedir(listing);
    if (kept < cap || !kept)
        return false;
    sighting_write(arena, folder, path, fingerprint, sighting, sightings < SIGHTINGS_MAX);
    FOR_EACH (name, &tallies)
        if (tally_increase(arena, folder, *name))
            return true;
    struct buffer one = buffer_in(arena);
    buffer_add(&one, "1\n");
    return file_write_whole(folder, arena_printf(arena, "%s-%s" COUNT_ENDING, fingerprint, random_name(arena)), &one);
}

static bool report_write(struct arena *arena, const struct report *report, int folder, const char *name)
{
    struct buffer text = buffer_in(arena);
    json_finish(report_to_json(report), JSON_COMPACT, &text);
    return file_write_whole(folder, name, &text);
}

const char *store_name_make(struct arena *arena, const char *cause, const char *ending)
{
    return arena_printf(arena, "%s-%lld-%s%s", cause, (long long)time(NULL), random_name(arena), ending);
}

const char *store_save(const struct report *report, const char *path, int cap, struct error *error)
{
    SCOPED_ARENA(arena);
    int folder = store_folder_open(arena, path, error);
    if (folder < 0)
        return NULL;
    // Expected deaths must not use up the places of real ones at the same line, nor be counted with them.
    const char *cause = arena_printf(arena, "%s%s", report->expected ? "expected-" : "", report->fingerprint);
    if (overflow_count(arena, folder, path, cause, sighting_of(report), cap))
        return "";
    const char *name = store_name_make(arena, cause, ".json");
    if (report_write(arena, report, folder, name))
        return path_join(report->arena, path, name);
    error_set(error, "%s: %s", path, strerror(errno));
    return NULL;
}

bool store_name_is_tally(const char *name)
{
    return text_ends(name, COUNT_ENDING) || text_ends(name, SIGHTING_ENDING);
}

bool store_name_is_unique(const char *name)
{
    int length = 0;
    sscanf(name, "%*16[0-9a-f]-%*[0-9]-%*8[0-9a-f].json%n", &length);
    return length >= (int)strlen("0123456789abcdef-0-01234567.json") && !name[length];
}

bool store_recount(const char *path, int64_t count)
{
    SCOPED_ARENA(arena);
    struct error error;
    struct report *report = report_load(arena, path, &error);
    int folder = report ? store_folder_open(arena, path_folder(arena, path), &error) : -1;
    if (folder < 0)
        return false;
    report->count = count;
    return report_write(arena, report, folder, path_name(path));
}

static bool is_own_folder(const char *path, bool must_be_closed)
{
    struct stat folder;
    return (must_be_closed ? lstat(path, &folder) : stat(path, &folder)) == 0 && S_ISDIR(folder.st_mode) &&
           folder.st_uid == geteuid() && !(must_be_closed && (folder.st_mode & (S_IRWXG | S_IRWXO)));
}

const char *store_private_folder(struct arena *arena)
{
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    // After setuid, HOME is still that of the earlier user.
    if (!text_starts(state, "/"))
        state = home && *home == '/' && is_own_folder(home, false) ? path_join(arena, home, ".local/state") : NULL;
    const char *choices[] = {state ? path_join(arena, state, "faultline") : NULL,
                             arena_printf(arena, "/tmp/faultline-%u", geteuid())};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if (!choices[i] || path_has_planted_link(arena, choices[i], &(int){LINKS_MAX}))
            continue;
        folder_create(choices[i], 0700);
        if (is_own_folder(choices[i], true))
            return choices[i];
    }
    return NULL;
}
