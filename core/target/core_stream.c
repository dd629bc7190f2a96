#include "core/target/core_stream.h"

#include "core/base/file.h"
#include "core/base/text.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_BYTES = 16 << 10 };

// /tmp is often kept in memory, and a core may be larger than that.
static int scratch_file_create(struct arena *arena, const char **folder)
{
    *folder = text_starts(getenv("TMPDIR"), "/") ? getenv("TMPDIR") : "/var/tmp";
    char *path = arena_printf(arena, "%s/faultline-core-XXXXXX", *folder);
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0)
        unlink(path);
    return descriptor;
}

// A pipe has no holes, so the kernel sends zeros for all the memory that was never touched.
static bool block_write(int file, const char *block, size_t size)
{
    bool is_empty = !block[0] && memcmp(block, block + 1, size - 1) == 0;
    return is_empty ? lseek(file, (off_t)size, SEEK_CUR) >= 0 : descriptor_write(file, block, size);
}

// Of what is no core, one block is enough to say so.
static bool stream_copy(int file)
{
    char block[BLOCK_BYTES];
    off_t total = 0;
    for (size_t size; (size = fread(block, 1, sizeof block, stdin)) > 0;) {
        if (!block_write(file, block, size))
            return false;
        bool is_foreign = !total && (size < SELFMAG || memcmp(block, ELFMAG, SELFMAG) != 0);
        total += (off_t)size;
        if (is_foreign)
            break;
    }
    return ftruncate(file, total) == 0;
}

static int pipe_take(struct error *error)
{
    SCOPED_ARENA(arena);
    const char *folder;
    int file = scratch_file_create(arena, &folder);
    if (file < 0 || !stream_copy(file))
        error_set(error, "the core cannot be kept in %s: %s; set TMPDIR to another folder", folder, strerror(errno));
    else if (ferror(stdin))
        error_set(error, "standard input: %s", strerror(errno));
    else if (lseek(file, 0, SEEK_END) == 0)
        error_set(error, "standard input: is empty");
    else
        return file;
    descriptor_defer_close(arena, file);
    return -1;
}

int core_stream_take(struct error *error)
{
    struct stat input;
    if (isatty(STDIN_FILENO)) {
        error_set(error, "standard input: is a terminal; pipe a core into it");
        return -1;
    }
    bool is_file = fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode) && lseek(STDIN_FILENO, 0, SEEK_CUR) == 0;
    int copy = is_file ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : -1;
    return copy >= 0 ? copy : pipe_take(error);
}
