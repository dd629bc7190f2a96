#include "preload/crash/output.h"

#include "preload/crash/startup.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

enum { PATIENCE_MS = 1000 };

bool output_is_terminal(void)
{
    struct termios settings;
    return SYS(ioctl, STDERR_FILENO, TCGETS, &settings) == 0;
}

bool output_is_usable(void)
{
    struct stat now = {0};
    long flags = SYS(fcntl, STDERR_FILENO, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY || SYS(fstat, STDERR_FILENO, &now) != 0)
        return false;
    if (now.st_dev == startup.stderr_device && now.st_ino == startup.stderr_inode)
        return true;
    // A deliberate redirection comes from dup2, which clears close-on-exec.
    if (SYS(fcntl, STDERR_FILENO, F_GETFD) & FD_CLOEXEC)
        return false;
    if (S_ISREG(now.st_mode))
        return flags & O_APPEND;
    return S_ISFIFO(now.st_mode) || output_is_terminal();
}

bool output_write(const char *text, size_t size)
{
    int64_t deadline = sys_now_ms() + PATIENCE_MS;
    while (size) {
        struct pollfd stream = {.fd = STDERR_FILENO, .events = POLLOUT};
        int64_t left = deadline - sys_now_ms();
        // poll refuses to run at all under a descriptor limit of zero.
        if (left <= 0 || SYS_POLL(&stream, left) == 0 || (stream.revents & ~POLLOUT))
            return false;
        // A pipe that polls writable takes this much without blocking.
        long written = SYS(write, STDERR_FILENO, text, size < PIPE_BUF ? size : PIPE_BUF);
        if (written == -EAGAIN || written == -EINTR)
            continue;
        if (written <= 0)
            return false;
        text += written;
        size -= (size_t)written;
    }
    return true;
}
