// Remembers which file call failed last, because errno does not say, and programs often do not either.
#include "preload/crash/symbol.h"
#include "preload/errors/errors.h"
#include "preload/errors/python/python.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

THREAD_LOCAL struct failed_call failed_call;

// Removing files is what a program does between its last message and its exit, so it is no new work.
// A probe, as for an optional file, fails in the ordinary course of things, so it explains no exit.
enum purpose { WORK, PROBE, CLEAN_UP, CHANGE_DIRECTORY };

static inline void call_note(enum purpose purpose, const char *form, const char *path, bool has_failed)
{
    struct failed_call *failed = &failed_call;
    python_attach();
    if (purpose != CLEAN_UP)
        faultline_private_services.error_move_on();
    if (purpose == CHANGE_DIRECTORY && failed->path[0] != '/') // the report would name the wrong directory
        failed->form = NULL;
    failed->explains_exit = false;
    if (!has_failed || !path || errno == EFAULT)
        return;
    failed->explains_exit = purpose != PROBE && !(purpose == CLEAN_UP && errno == ENOENT);
    failed->form = form;
    failed->error_number = errno;
    size_t length = 0;
    for (; length < FAILED_PATH_MAX - 1 && path[length]; length++)
        failed->path[length] = path[length];
    failed->path[length] = '\0';
    if (path[length])
        memcpy(failed->path + length - strlen("..."), "...", sizeof "...");
}

// NOLINTBEGIN(bugprone-macro-parentheses): these take types and parameter lists
#define FILE_CALL_AS(name, purpose, form, type, failure, parameters, arguments)                                        \
    EXPORT type hook_##name parameters __asm__(#name);                                                                 \
    type hook_##name parameters                                                                                        \
    {                                                                                                                  \
        type result = ((type(*) parameters)NEXT_ADDRESS(#name))arguments;                                              \
        call_note(purpose, form, path, result == (failure));                                                           \
        return result;                                                                                                 \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define FILE_CALL(name, ...) FILE_CALL_AS(name, WORK, #name "(%)", __VA_ARGS__)
#define WITH_64(name, purpose, ...)                                                                                    \
    FILE_CALL_AS(name, purpose, #name "(%)", __VA_ARGS__) FILE_CALL_AS(name##64, purpose, #name "(%)", __VA_ARGS__)
// The reporter names the working directory only where the path is the first argument shown.
#define AT_FORM(name) (folder == AT_FDCWD ? name "(%)" : name "(descriptor, %)")
#define AT_CALL(name, purpose, shown, ...) FILE_CALL_AS(name, purpose, AT_FORM(shown), int, -1, __VA_ARGS__)

// The mode of open is variadic, but arrives in the same register either way.
WITH_64(open, WORK, int, -1, (const char *path, int flags, mode_t mode), (path, flags, mode))
WITH_64(creat, WORK, int, -1, (const char *path, mode_t mode), (path, mode))
WITH_64(fopen, WORK, FILE *, NULL, (const char *path, const char *mode), (path, mode))
WITH_64(freopen, WORK, FILE *, NULL, (const char *path, const char *mode, FILE *stream), (path, mode, stream))
WITH_64(stat, PROBE, int, -1, (const char *path, void *status), (path, status))
WITH_64(lstat, PROBE, int, -1, (const char *path, void *status), (path, status))
WITH_64(truncate, WORK, int, -1, (const char *path, off_t size), (path, size))
FILE_CALL_AS(__open_2, WORK, "open(%)", int, -1, (const char *path, int flags), (path, flags))
FILE_CALL_AS(__open64_2, WORK, "open(%)", int, -1, (const char *path, int flags), (path, flags))
AT_CALL(openat, WORK, "openat", (int folder, const char *path, int flags, mode_t mode), (folder, path, flags, mode))
AT_CALL(openat64, WORK, "openat", (int folder, const char *path, int flags, mode_t mode), (folder, path, flags, mode))
AT_CALL(__openat_2, WORK, "openat", (int folder, const char *path, int flags), (folder, path, flags))
AT_CALL(__openat64_2, WORK, "openat", (int folder, const char *path, int flags), (folder, path, flags))
AT_CALL(fstatat, PROBE, "fstatat", (int folder, const char *path, void *status, int flags),
        (folder, path, status, flags))
AT_CALL(fstatat64, PROBE, "fstatat", (int folder, const char *path, void *status, int flags),
        (folder, path, status, flags))
AT_CALL(statx, PROBE, "statx", (int folder, const char *path, int flags, unsigned mask, void *status),
        (folder, path, flags, mask, status))
AT_CALL(faccessat, PROBE, "faccessat", (int folder, const char *path, int mode, int flags), (folder, path, mode, flags))
AT_CALL(mkdirat, errno == EEXIST ? PROBE : WORK, "mkdirat", (int folder, const char *path, mode_t mode),
        (folder, path, mode))
FILE_CALL_AS(access, PROBE, "access(%)", int, -1, (const char *path, int mode), (path, mode))
FILE_CALL(opendir, DIR *, NULL, (const char *path), (path))
FILE_CALL_AS(mkdir, errno == EEXIST ? PROBE : WORK, "mkdir(%)", int, -1, (const char *path, mode_t mode), (path, mode))
FILE_CALL(mkfifo, int, -1, (const char *path, mode_t mode), (path, mode))
FILE_CALL(chmod, int, -1, (const char *path, mode_t mode), (path, mode))
FILE_CALL(chown, int, -1, (const char *path, uid_t owner, gid_t group), (path, owner, group))
FILE_CALL_AS(readlink, PROBE, "readlink(%)", ssize_t, -1, (const char *path, char *target, size_t size),
             (path, target, size))
FILE_CALL(realpath, char *, NULL, (const char *path, char *resolved), (path, resolved))
FILE_CALL_AS(__realpath_chk, WORK, "realpath(%)", char *, NULL, (const char *path, char *resolved, size_t size),
             (path, resolved, size))
FILE_CALL(execve, int, -1, (const char *path, char *const *words, char *const *variables), (path, words, variables))
FILE_CALL(execv, int, -1, (const char *path, char *const *words), (path, words))
FILE_CALL(execvp, int, -1, (const char *path, char *const *words), (path, words))
FILE_CALL_AS(rename, WORK, "rename(%, ...)", int, -1, (const char *path, const char *to), (path, to))
FILE_CALL_AS(chdir, result ? WORK : CHANGE_DIRECTORY, "chdir(%)", int, -1, (const char *path), (path))
FILE_CALL_AS(rmdir, CLEAN_UP, "rmdir(%)", int, -1, (const char *path), (path))
FILE_CALL_AS(unlink, CLEAN_UP, "unlink(%)", int, -1, (const char *path), (path))
FILE_CALL_AS(remove, CLEAN_UP, "remove(%)", int, -1, (const char *path), (path))
FILE_CALL_AS(unlinkat, CLEAN_UP, AT_FORM("unlinkat"), int, -1, (int folder, const char *path, int flags),
             (folder, path, flags))

ONLY_IN_VERSION(statx, "GLIBC_2.28");
ONLY_IN_VERSION(stat, "GLIBC_2.33");
ONLY_IN_VERSION(stat64, "GLIBC_2.33");
ONLY_IN_VERSION(lstat, "GLIBC_2.33");
ONLY_IN_VERSION(lstat64, "GLIBC_2.33");
ONLY_IN_VERSION(fstatat, "GLIBC_2.33");
ONLY_IN_VERSION(fstatat64, "GLIBC_2.33");
