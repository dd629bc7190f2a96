#include "core/report/cores.h"

#include "core/base/path.h"
#include "core/base/text.h"
#include "core/report/rerun.h"
#include "core/report/store.h"

#include <dirent.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOCK_TRIES = 1000, LOCK_PAUSE_US = 2000 };

static uint64_t build_hash(uint64_t hash, const struct report *report, const char *path)
{
    FOR_EACH (module, &report->modules)
        if (module->build_id && text_equal(module->path, path))
            return hash_text(hash, module->build_id);
    struct stat file = {0};
    if (path)
        stat(path, &file);
    return hash_text(hash, arena_printf(report->arena, "%lld", (long long)file.st_mtime));
}

static uint64_t crash_hash(const struct report *report)
{
    return hash_text(HASH_START, arena_printf(report->arena, "%d %s %s", report->process.pid,
                                              report->time ? report->time : "", report->host ? report->host : ""));
}

struct core_label core_label_of(const struct report *report)
{
    uint64_t build = build_hash(HASH_START, report, report->process.executable);
    if (report->culprit && report->culprit->module)
        build = build_hash(build, report, report->culprit->module);
    return (struct core_label){.crash = crash_hash(report), .build = build};
}

bool saved_core_is_of(const struct saved_core *core, const struct report *report)
{
    return core->label.crash == crash_hash(report);
}

struct saved_core *saved_core_read(struct arena *arena, const char *path)
{
    struct {
        Elf64_Ehdr file;
        Elf64_Nhdr note;
        char owner[(sizeof CORE_NOTE_OWNER + 3) / 4 * 4];
        struct core_label label;
        char program[PATH_MAX];
    } head = {0};
    int descriptor = file_open(path, &(struct error){0});
    if (descriptor < 0)
        return NULL;
    bool is_ours = read(descriptor, &head, sizeof head - 1) == sizeof head - 1 && head.note.n_type == CORE_NOTE_LABEL &&
                   memcmp(head.owner, CORE_NOTE_OWNER, sizeof CORE_NOTE_OWNER) == 0 && *head.program == '/';
    close(descriptor);
    if (!is_ours)
        return NULL;
    struct saved_core core = {path_real(arena, path), arena_strdup(arena, head.program), head.label};
    return core.path ? arena_copy(arena, &core, sizeof core) : NULL;
}

// The cause's files of one kind, oldest first.
static struct strings cause_files(const char *folder, const struct report *report, const char *ending)
{
    struct strings paths = {0};
    const char *start = arena_printf(report->arena, "%s-", report->fingerprint);
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (text_starts(entry->d_name, start) && text_ends(entry->d_name, ending) &&
            !text_ends(entry->d_name, OTLP_ENDING))
            VECTOR_PUSH(report->arena, &paths, arena_printf(report->arena, "%s/%s", folder, entry->d_name));
    if (listing)
        closedir(listing);
    VECTOR_SORT(&paths, strings_compare);
    return paths;
}

// Folders that were merged may have several.
struct saved_core *cores_find(const char *folder, const struct report *report)
{
    struct strings paths = cause_files(folder, report, CORE_ENDING);
    struct saved_core *found = NULL;
    FOR_EACH (path, &paths) {
        struct saved_core *core = saved_core_read(report->arena, *path);
        found = core && !(found && saved_core_is_of(found, report)) ? core : found;
    }
    return found;
}

const char *saved_core_command(struct arena *arena, const struct saved_core *core)
{
    struct buffer command = buffer_in(arena);
    int64_t up = core->label.frames_up;
    buffer_add(&command, "gdb");
    if (core->label.frame_address)
        buffer_printf(&command, " -ex 'frame address 0x%" PRIx64 "'", core->label.frame_address);
    if (up)
        buffer_printf(&command, " -ex '%s %" PRIu64 "'", up > 0 ? "up" : "down", up > 0 ? (uint64_t)up : -(uint64_t)up);
    buffer_printf(&command, " %s %s", shell_quote(arena, core->program), shell_quote(arena, core->path));
    return command.text;
}

static const char *ending_replace(struct arena *arena, const char *path, const char *ending)
{
    return arena_printf(arena, "%.*s%s", (int)(strrchr(path, '.') - path), path, ending);
}

// NULL if the cause has no report there.
static const char *latest_report(const char *folder, const struct report *report)
{
    struct strings paths = cause_files(folder, report, ".json");
    return paths.count ? paths.items[paths.count - 1] : NULL;
}

void saved_core_pair(struct saved_core *core, const struct report *report)
{
    struct arena *arena = report->arena;
    if (file_exists(ending_replace(arena, core->path, ".json")))
        return;
    const char *partner = latest_report(path_folder(arena, core->path), report);
    const char *path = partner ? ending_replace(arena, partner, CORE_ENDING) : NULL;
    if (path && rename(core->path, path) == 0)
        core->path = path;
}

// A cause's draft has a fixed name, so that processes that crash at once take turns, and so that what a killed one has
// left is used again. Fails with errno set.
static bool draft_lock(struct arena *arena, struct draft_file *draft)
{
    for (int tries = 0; tries < LOCK_TRIES; tries++, usleep(LOCK_PAUSE_US)) {
        int file = openat(draft->folder, draft->name, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
        struct stat opened, named;
        if (file < 0)
            return false;
        bool is_ours =
            fstat(file, &opened) == 0 && S_ISREG(opened.st_mode) && opened.st_nlink <= 1 && opened.st_uid == geteuid();
        bool has_turn = is_ours && (flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK);
        if (has_turn && fstatat(draft->folder, draft->name, &named, 0) == 0 && named.st_ino == opened.st_ino) {
            descriptor_defer_close(arena, file); // so the lock outlasts the draft's own descriptor
            draft->descriptor = fcntl(file, F_DUPFD_CLOEXEC, 0);
            return draft->descriptor >= 0;
        }
        close(file);
        errno = EEXIST;
        if (!is_ours)
            return false;
    }
    errno = EBUSY;
    return false;
}

// A debugger needs the very build, so a core is of no more use once its program has been built again.
static bool is_outdated(const struct saved_core *core, const struct report *report)
{
    return text_equal(core->program, report->process.executable) && core->label.build != core_label_of(report).build;
}

struct saved_core *cores_keep(const char *folder, const struct report *report, const char *report_file,
                              core_writer *writer, void *argument, struct error *error)
{
    SCOPED_ARENA(arena);
    struct saved_core *earlier = cores_find(folder, report);
    if (earlier && !is_outdated(earlier, report))
        return earlier;
    struct draft_file draft = {.folder = store_folder_open(arena, folder, error),
                               .name = arena_printf(arena, ".faultline-%s-%u.part", report->fingerprint, geteuid())};
    if (draft.folder < 0)
        return NULL;
    if (!draft_lock(arena, &draft)) {
        error_set(error, "%s: %s", folder, strerror(errno));
        return NULL;
    }
    earlier = cores_find(folder, report);
    bool is_due = !earlier || is_outdated(earlier, report);
    const char *partner = report_file && *report_file ? report_file : latest_report(folder, report);
    const char *name = partner ? ending_replace(arena, path_name(partner), CORE_ENDING)
                               : store_name_make(arena, report->fingerprint, CORE_ENDING);
    draft.has_failed = !is_due || fchmod(draft.descriptor, 0600) != 0 || ftruncate(draft.descriptor, 0) != 0 ||
                       !writer(draft.descriptor, argument);
    if (!draft_file_publish(&draft, name)) {
        error_set(error, "%s: %s", folder, strerror(errno));
        return is_due ? NULL : earlier;
    }
    if (earlier && !text_equal(path_name(earlier->path), name))
        unlinkat(draft.folder, path_name(earlier->path), 0);
    struct saved_core *core = saved_core_read(report->arena, arena_printf(arena, "%s/%s", folder, name));
    if (!core)
        error_set(error, "%s: it cannot be read back", folder);
    return core;
}
