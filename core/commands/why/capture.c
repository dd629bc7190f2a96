#include "core/commands/why/capture.h"

#include "core/base/file.h"

#include <sys/stat.h>
#include <unistd.h>

struct capture capture_open(struct arena *arena)
{
    struct stat output, error;
    bool are_one = fstat(STDOUT_FILENO, &output) == 0 && fstat(STDERR_FILENO, &error) == 0 &&
                   output.st_dev == error.st_dev && output.st_ino == error.st_ino;
    int first = temporary_file_open(arena);
    return (struct capture){first, are_one ? first : temporary_file_open(arena)};
}

static void file_show(int from, int to)
{
    static char block[1 << 16];
    ssize_t size;
    for (off_t at = 0; (size = pread(from, block, sizeof block, at)) > 0; at += size)
        if (!descriptor_write(to, block, (size_t)size))
            return;
}

void capture_show(const struct capture *capture)
{
    file_show(capture->output, STDOUT_FILENO);
    if (capture->error != capture->output)
        file_show(capture->error, STDERR_FILENO);
}
