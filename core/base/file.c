#include "core/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

int file_open(const char *path, struct error *error)
{
    // Look first: merely opening a device can act on it.
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        error_set(error, "%s: %s", path, S_ISDIR(status.st_mode) ? "is a folder, not a file" : "is not a regular file");
        return -1;
    }
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0)
        error_set(error, "%s: %s", path, strerror(errno));
    return descriptor;
}

bool file_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool descriptor_read(int descriptor, size_t limit, struct buffer *content)
{
    char block[64 << 10];
    for (size_t total = 0; total <= limit;) {
        ssize_t size = read(descriptor, block, sizeof block);
        if (size <= 0)
            return size == 0;
        buffer_add_bytes(content, block, (size_t)size);
        total += (size_t)size;
    }
    errno = EFBIG;
    return false;
}

bool file_read(const char *path, size_t limit, struct buffer *content, struct error *error)
{
    int descriptor = file_open(path, error);
    if (descriptor < 0)
        return false;
    struct stat status;
    bool succeeded = true;
    if (fstat(descriptor, &status) == 0 && (size_t)status.st_size > limit)
        succeeded = error_set(error, "%s: is larger than the limit of %zu MiB", path, limit >> 20);
    else if (!descriptor_read(descriptor, limit, content))
        succeeded = error_set(error, "%s: %s", path, strerror(errno));
    close(descriptor);
    return succeeded;
}

bool descriptor_write(int descriptor, const char *bytes, size_t size)
{
    while (size) {
        ssize_t written = write(descriptor, bytes, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            return false;
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

static void descriptor_release(void *descriptor)
{
    close((int)(intptr_t)descriptor);
}

void descriptor_defer_close(struct arena *arena, int descriptor)
{
    if (descriptor >= 0)
        arena_defer(arena, descriptor_release, (void *)(intptr_t)descriptor);
}

bool draft_file_create(struct arena *arena, int folder, struct draft_file *file)
{
    *file =
        (struct draft_file){.folder = folder, .name = arena_printf(arena, ".faultline-%s.part", random_name(arena))};
    file->descriptor = openat(folder, file->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file->descriptor >= 0)
        fchmod(file->descriptor, 0600); // whatever the umask
    return file->descriptor >= 0;
}

void draft_file_write(struct draft_file *file, const struct buffer *content)
{
    file->has_failed = file->has_failed || !descriptor_write(file->descriptor, content->text, content->length);
}

bool draft_file_publish(struct draft_file *file, const char *name)
{
    if (close(file->descriptor) == 0 && !file->has_failed &&
        renameat(file->folder, file->name, file->folder, name) == 0)
        return true;
    int cause = errno;
    unlinkat(file->folder, file->name, 0);
    errno = cause;
    return false;
}

bool file_write_whole(int folder, const char *name, const struct buffer *content)
{
    struct draft_file file;
    if (!draft_file_create(content->arena, folder, &file))
        return false;
    draft_file_write(&file, content);
    return draft_file_publish(&file, name);
}

void folder_create(const char *path, mode_t mode)
{
    SCOPED_ARENA(arena);
    for (const char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        mkdir(arena_strndup(arena, path, (size_t)(end - path)), mode);
    }
}

const char *random_name(struct arena *arena)
{
    uint32_t number;
    if (getrandom(&number, sizeof number, GRND_NONBLOCK) != sizeof number)
        number = (uint32_t)getpid();
    return arena_printf(arena, "%08x", number);
}

int temporary_file_open(struct arena *arena)
{
    FILE *file = tmpfile();
    int descriptor = file ? fcntl(fileno(file), F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : -1;
    if (file)
        fclose(file);
    descriptor_defer_close(arena, descriptor);
    return descriptor;
}
