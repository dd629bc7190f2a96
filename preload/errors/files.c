// Remembers which file call failed last, because errno does not say, and programs often do not either.
#include "preload/crash/symbol.h"
#include "preload/errors/errors.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

THREAD_LOCAL struct error_thread error_thread;

static inline void call_note(const char *name, const char *path, bool has_failed)
{
    struct failed_call *failed = &error_thread.failed;
    error_thread.has_fresh_message = false;
    failed->is_latest = has_failed && path && errno != EFAULT;
    if (!failed->is_latest)
        return;
    failed->name = name;
    failed->error_number = errno;
    size_t length = 0;
    for (; length < FAILED_PATH_MAX - 1 && path[length]; length++)
        failed->path[length] = path[length];
    failed->path[length] = '\0';
    if (path[length])
        memcpy(failed->path + length - strlen("..."), "...", sizeof "...");
}

// NOLINTBEGIN(bugprone-macro-parentheses): these take types and parameter lists
#define FILE_CALL_AS(name, shown, type, failure, parameters, arguments)                                                \
    EXPORT type hook_##name parameters __asm__(#name);                                                                 \
    type hook_##name parameters                                                                                        \
    {                                                                                                                  \
        type result = ((type(*) parameters)NEXT_ADDRESS(#name))arguments;                                              \
        call_note(shown, path, result == (failure));                                                                   \
        return result;                                                                                                 \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define FILE_CALL(name, ...) FILE_CALL_AS(name, #name, __VA_ARGS__)
#define WITH_64(name, ...) FILE_CALL(name, __VA_ARGS__) FILE_CALL_AS(name##64, #name, __VA_ARGS__)

// The mode of open is variadic, but arrives in the same register either way.
WITH_64(open, int, -1, (const char *path, int flags, mode_t mode), (path, flags, mode))
WITH_64(openat, int, -1, (int folder, const char *path, int flags, mode_t mode), (folder, path, flags, mode))
WITH_64(creat, int, -1, (const char *path, mode_t mode), (path, mode))
WITH_64(fopen, FILE *, NULL, (const char *path, const char *mode), (path, mode))
WITH_64(freopen, FILE *, NULL, (const char *path, const char *mode, FILE *stream), (path, mode, stream))
WITH_64(stat, int, -1, (const char *path, void *status), (path, status))
WITH_64(lstat, int, -1, (const char *path, void *status), (path, status))
WITH_64(fstatat, int, -1, (int folder, const char *path, void *status, int flags), (folder, path, status, flags))
WITH_64(truncate, int, -1, (const char *path, off_t size), (path, size))
FILE_CALL_AS(__open_2, "open", int, -1, (const char *path, int flags), (path, flags))
FILE_CALL_AS(__open64_2, "open", int, -1, (const char *path, int flags), (path, flags))
FILE_CALL_AS(__openat_2, "openat", int, -1, (int folder, const char *path, int flags), (folder, path, flags))
FILE_CALL(statx, int, -1, (int folder, const char *path, int flags, unsigned mask, void *status),
          (folder, path, flags, mask, status))
FILE_CALL(access, int, -1, (const char *path, int mode), (path, mode))
FILE_CALL(faccessat, int, -1, (int folder, const char *path, int mode, int flags), (folder, path, mode, flags))
FILE_CALL(opendir, DIR *, NULL, (const char *path), (path))
FILE_CALL(chdir, int, -1, (const char *path), (path))
FILE_CALL(mkdir, int, -1, (const char *path, mode_t mode), (path, mode))
FILE_CALL(rmdir, int, -1, (const char *path), (path))
FILE_CALL(unlink, int, -1, (const char *path), (path))
FILE_CALL(unlinkat, int, -1, (int folder, const char *path, int flags), (folder, path, flags))
FILE_CALL(remove, int, -1, (const char *path), (path))
FILE_CALL(rename, int, -1, (const char *path, const char *to), (path, to))
FILE_CALL(chmod, int, -1, (const char *path, mode_t mode), (path, mode))
FILE_CALL(readlink, ssize_t, -1, (const char *path, char *target, size_t size), (path, target, size))
FILE_CALL(realpath, char *, NULL, (const char *path, char *resolved), (path, resolved))
