// Finds separate debug files. Nothing is used unless its build id, or failing that its checksum, is right.
#include "core/base/build_id.h"
#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/debuginfo/elf_file.h"

#include <dlfcn.h>
#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fts.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define SYSTEM_FOLDER "/usr/lib/debug"

enum { FOLDER_FILES_MAX = 100000 };

enum rank { IS_ANOTHERS, IS_STRIPPED, HAS_DWARF };

static enum rank file_rank(const char *path, const char *build_id)
{
    SCOPED_ARENA(arena);
    Elf *elf = elf_open_path(arena, path);
    if (!text_equal(elf_build_id(arena, elf), build_id))
        return IS_ANOTHERS;
    return elf_debug_info(elf) ? HAS_DWARF : IS_STRIPPED;
}

static const char *build_id_path(struct arena *arena, const char *folder, const char *build_id)
{
    const char *path = arena_printf(arena, "%s/.build-id/%.2s/%s.debug", folder, build_id, build_id + 2);
    return file_exists(path) ? path : NULL;
}

// People also keep a plain folder of unstripped binaries or .debug files.
static const char *folder_scan(struct arena *arena, const char *folder, const char *build_id)
{
    const char *best = NULL;
    enum rank best_rank = IS_ANOTHERS;
    int count = 0;
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    for (FTSENT *entry; walk && best_rank < HAS_DWARF && count++ < FOLDER_FILES_MAX && (entry = fts_read(walk));) {
        enum rank rank = entry->fts_info == FTS_F ? file_rank(entry->fts_path, build_id) : IS_ANOTHERS;
        if (rank > best_rank) {
            best = arena_strdup(arena, entry->fts_path);
            best_rank = rank;
        }
    }
    if (walk)
        fts_close(walk);
    return best;
}

struct download {
    double start, seconds;
};

static struct download download;

static int download_is_late(void *client, long done, long total)
{
    (void)client, (void)done, (void)total;
    return clock_now_seconds() - download.start > download.seconds;
}

// Loaded only on request: it brings curl, and ten milliseconds.
static const char *server_fetch(struct arena *arena, const struct debug_search *search, const char *build_id)
{
    static bool has_given_up;
    void *library = has_given_up ? NULL : dlopen("libdebuginfod.so.1", RTLD_LAZY);
    if (!library) {
        if (!has_given_up)
            complain("debuginfod needs libdebuginfod.so.1, which is not installed");
        has_given_up = true;
        return NULL;
    }
    void *(*begin)(void) = dlsym(library, "debuginfod_begin");
    void (*watch)(void *, int (*)(void *, long, long)) = dlsym(library, "debuginfod_set_progressfn");
    int (*find)(void *, const char *, int, char **) = dlsym(library, "debuginfod_find_debuginfo");
    void (*end)(void *) = dlsym(library, "debuginfod_end");
    setenv("DEBUGINFOD_URLS", search->server, 1);
    setenv("DEBUGINFOD_RETRY_LIMIT", "0", 1);
    void *client = begin();
    if (!client)
        return NULL;
    download.seconds = search->seconds;
    download.start = clock_now_seconds();
    watch(client, download_is_late);
    char *path = NULL;
    int descriptor = find(client, build_id, 0, &path);
    end(client);
    if (descriptor >= 0) {
        close(descriptor);
        return arena_adopt(arena, path);
    }
    bool is_late = download_is_late(NULL, 0, 0);
    has_given_up = is_late || descriptor != -ENOENT;
    if (is_late)
        complain("%s did not answer within %g s, and will not be asked again", search->server, download.seconds);
    else if (has_given_up)
        complain("%s could not be asked: %s", search->server, strerror(-descriptor));
    return NULL;
}

// It may come from a saved report or a log, and goes into paths and URLs.
static bool build_id_is_valid(const char *build_id)
{
    return build_id && strlen(build_id) >= 4 && text_is_lower_hex(build_id);
}

const char *debug_file_by_build_id(struct arena *arena, const struct debug_search *search, const char *build_id)
{
    if (!build_id_is_valid(build_id))
        return NULL;
    const char *stripped = NULL;
    FOR_EACH (folder, &search->folders) {
        const char *path = build_id_path(arena, *folder, build_id);
        if (path || ((path = folder_scan(arena, *folder, build_id)) && file_rank(path, build_id) == HAS_DWARF))
            return path;
        stripped = stripped ? stripped : path;
    }
    const char *path = search->sysroot
                           ? build_id_path(arena, arena_printf(arena, "%s" SYSTEM_FOLDER, search->sysroot), build_id)
                           : NULL;
    path = path ? path : build_id_path(arena, SYSTEM_FOLDER, build_id);
    return path ? path : stripped;
}

static bool checksum_matches(Elf *elf, GElf_Word checksum)
{
    size_t size = 0;
    const char *bytes = elf_rawfile(elf, &size);
    return bytes && crc32_z(0, (const Bytef *)bytes, size) == checksum;
}

static Elf *candidate_open(struct module *module, const char *path, GElf_Word checksum)
{
    if (!path || !file_exists(path))
        return NULL;
    Elf *elf = elf_open_path(module->arena, path);
    size_t sections = 0;
    if (!elf || elf_getshdrnum(elf, &sections) != 0 || !sections || !elf64_getshdr(elf_getscn(elf, sections - 1)))
        module->problem =
            arena_printf(module->arena, "The debug file %s is unreadable: it is cut short or damaged.", path);
    else if (module->build_id ? !text_equal(elf_build_id(module->arena, elf), module->build_id)
                              : !checksum_matches(elf, checksum))
        module->problem =
            arena_printf(module->arena, "The debug file %s belongs to another build, so it was not used.", path);
    else
        return elf;
    return NULL;
}

static Elf *debuglink_follow(struct module *module)
{
    struct arena *arena = module->arena;
    GElf_Word checksum = 0;
    const char *name = module->elf ? dwelf_elf_gnu_debuglink(module->elf, &checksum) : NULL;
    if (!name)
        return NULL;
    const char *root = module->search->sysroot ? module->search->sysroot : "", *home = path_folder(arena, module->path);
    struct strings folders = {0};
    VECTOR_PUSH(arena, &folders, arena_printf(arena, "%s%s", root, home));
    VECTOR_PUSH(arena, &folders, arena_printf(arena, "%s%s/.debug", root, home));
    VECTOR_PUSH(arena, &folders, arena_printf(arena, "%s" SYSTEM_FOLDER "%s", root, home));
    FOR_EACH (folder, &module->search->folders)
        VECTOR_PUSH(arena, &folders, *folder);
    FOR_EACH (folder, &folders) {
        const char *path = path_join(arena, *folder, name);
        Elf *elf = text_equal(path, module->path) ? NULL : candidate_open(module, path, checksum);
        if (elf)
            return elf;
    }
    return NULL;
}

Elf *debug_file_find(struct module *module)
{
    Elf *elf = candidate_open(module, debug_file_by_build_id(module->arena, module->search, module->build_id), 0);
    // A stripped copy may still have symbols, but must not end the search.
    Elf *better = elf_debug_info(elf) ? elf : debuglink_follow(module);
    if (!better && module->search->server && build_id_is_valid(module->build_id))
        better = candidate_open(module, server_fetch(module->arena, module->search, module->build_id), 0);
    return better ? better : elf;
}

// libdw looks only at the path that dwz recorded, which is gone once the files have moved.
void debug_file_attach_shared(struct module *module, Dwarf *dwarf)
{
    struct arena *arena = module->arena;
    const char *name;
    const void *bytes;
    ssize_t size = dwarf ? dwelf_dwarf_gnu_debugaltlink(dwarf, &name, &bytes) : 0;
    const char *build_id = size > 0 ? build_id_text(arena, bytes, (size_t)size) : NULL;
    if (!build_id_is_valid(build_id))
        return;
    const char *path = debug_file_by_build_id(arena, module->search, build_id);
    if (!path && module->search->server && !file_exists(name))
        path = server_fetch(arena, module->search, build_id);
    Elf *elf = elf_open_path(arena, path);
    Dwarf *shared = text_equal(elf_build_id(arena, elf), build_id) ? elf_dwarf(arena, elf) : NULL;
    if (shared)
        dwarf_setalt(dwarf, shared);
}
