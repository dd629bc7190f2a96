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
#include <sys/statvfs.h>
#include <unistd.h>

enum { LOCK_TRIES = 1000, LOCK_PAUSE_US = 2000, FILES_MAX = 32, ROOM_FOR_REPORTS = 1 << 20 };

static uint64_t files_hash(const struct strings *files)
{
    SCOPED_ARENA(arena);
    uint64_t hash = HASH_START;
    FOR_EACH (path, files) {
        struct stat file;
        if (stat(*path, &file) == 0)
            hash = hash_text(hash, arena_printf(arena, "%s %lld %lld.%ld\n", *path, (long long)file.st_size,
                                                (long long)file.st_mtim.tv_sec, file.st_mtim.tv_nsec));
    }
    return hash;
}

static uint64_t crash_hash(const struct report *report)
{
    return hash_text(HASH_START, arena_printf(report->arena, "%d %s %s", report->process.pid,
                                              report->time ? report->time : "", report->host ? report->host : ""));
}

struct saved_core saved_core_describe(const struct report *report)
{
    struct saved_core core = {.label.crash = crash_hash(report)};
    VECTOR_PUSH(report->arena, &core.files, report->process.executable);
    FOR_EACH (frame, report_frames(report))
        if (text_starts(frame->module, "/") && core.files.count < FILES_MAX)
            strings_add_once(report->arena, &core.files, frame->module);
    core.label.files = files_hash(&core.files);
    return core;
}

bool saved_core_is_outdated(const struct saved_core *core)
{
    return files_hash(&core->files) != core->label.files;
}

bool saved_core_is_of(const struct saved_core *core, const struct report *report)
{
    return core->label.crash == crash_hash(report);
}

struct saved_core *saved_core_read(struct arena *arena, const char *path)
{
    SCOPED_ARENA(scratch);
    struct {
        Elf64_Ehdr file;
        Elf64_Nhdr note;
        char owner[(sizeof CORE_NOTE_OWNER + 3) / 4 * 4];
        struct core_label label;
    } head;
    int descriptor = file_open(path, &(struct error){0});
    descriptor_defer_close(scratch, descriptor);
    if (descriptor < 0 || read(descriptor, &head, sizeof head) != sizeof head || head.note.n_type != CORE_NOTE_LABEL ||
        memcmp(head.owner, CORE_NOTE_OWNER, sizeof CORE_NOTE_OWNER) != 0)
        return NULL;
    size_t size = head.note.n_descsz - sizeof head.label;
    char *paths = size <= (size_t)FILES_MAX * PATH_MAX ? arena_alloc(arena, size + 1) : NULL;
    struct saved_core core = {.path = path_real(arena, path), .label = head.label};
    if (!paths || !core.path || read(descriptor, paths, size) != (ssize_t)size || *paths != '/')
        return NULL;
    for (const char *at = paths; at < paths + size; at += strlen(at) + 1)
        VECTOR_PUSH(arena, &core.files, at);
    return arena_copy(arena, &core, sizeof core);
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
    buffer_printf(&command, " %s %s", shell_quote(arena, core->files.items[0]), shell_quote(arena, core->path));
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

bool cores_have_room(int descriptor, uint64_t size)
{
    struct statvfs disk;
    if (fstatvfs(descriptor, &disk) != 0 || !disk.f_blocks) // it does not tell
        return true;
    errno = ENOSPC;
    return (geteuid() ? disk.f_bavail : disk.f_bfree) * disk.f_frsize >= size + ROOM_FOR_REPORTS;
}

struct saved_core *cores_keep(const char *folder, const struct report *report, const char *report_file,
                              core_writer *writer, void *argument, struct error *error)
{
    SCOPED_ARENA(arena);
    struct saved_core *earlier = cores_find(folder, report);
    if (earlier && !saved_core_is_outdated(earlier))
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
    bool is_due = !earlier || saved_core_is_outdated(earlier);
    const char *partner = report_file && *report_file ? report_file : latest_report(folder, report);
    const char *name = partner ? ending_replace(arena, path_name(partner), CORE_ENDING)
                               : store_name_make(arena, report->fingerprint, CORE_ENDING);
    draft.has_failed = !is_due || fchmod(draft.descriptor, 0600) != 0 || ftruncate(draft.descriptor, 0) != 0 ||
                       !writer(draft.descriptor, argument);
    if (!draft_file_publish(&draft, name)) {
        int cause = errno;
        error_set(error, "%s: %s", folder, strerror(cause));
        error->code = cause;
        return is_due ? NULL : earlier;
    }
    if (earlier && !text_equal(path_name(earlier->path), name))
        unlinkat(draft.folder, path_name(earlier->path), 0);
    struct saved_core *core = saved_core_read(report->arena, arena_printf(arena, "%s/%s", folder, name));
    if (!core)
        error_set(error, "%s: it cannot be read back", folder);
    return core;
}
