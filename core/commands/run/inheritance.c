#include "core/commands/run/inheritance.h"

#include "core/base/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Nothing can be read from it, or written to it.
static int placeholder_open(void)
{
    return open("/", O_PATH | O_CLOEXEC);
}

void standard_streams_reserve(void)
{
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            placeholder_open();
}

struct timers timers_take(void)
{
    struct timers timers = {0};
    for (__itimer_which_t i = ITIMER_REAL; i <= ITIMER_PROF; i++)
        setitimer(i, &(struct itimerval){0}, &timers.values[i]);
    return timers;
}

void timers_set(const struct timers *timers)
{
    for (__itimer_which_t i = ITIMER_REAL; i <= ITIMER_PROF; i++)
        setitimer(i, &timers->values[i], NULL);
}

static bool path_leads_to(const char *path, const struct stat *file)
{
    struct stat named;
    return path && stat(path, &named) == 0 && named.st_dev == file->st_dev && named.st_ino == file->st_ino;
}

static bool is_commands_channel(const struct settings *settings, int descriptor)
{
    struct stat file;
    bool takes_results = descriptor == STDOUT_FILENO && settings->format != FORMAT_TEXT && !settings->output;
    if (descriptor == STDERR_FILENO || takes_results || fcntl(descriptor, F_GETFD) != 0 ||
        fstat(descriptor, &file) != 0)
        return false;
    return (S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode)) && !path_leads_to(settings->output, &file) &&
           !path_leads_to(getenv("GITHUB_STEP_SUMMARY"), &file);
}

void channels_give_up(const struct settings *settings)
{
    DIR *listing = opendir("/proc/self/fd");
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (entry->d_name[0] != '.' && is_commands_channel(settings, descriptor))
            close(descriptor);
        standard_streams_reserve();
    }
    if (listing)
        closedir(listing);
}

int output_bookmark(void)
{
    return open("/proc/self/fd/1", O_PATH | O_CLOEXEC);
}

bool outputs_may_be_closed(int bookmark)
{
    SCOPED_ARENA(arena);
    struct pollfd outputs[] = {{.fd = STDOUT_FILENO}, {.fd = STDERR_FILENO}};
    poll(outputs, COUNT_OF(outputs), 0);
    if (outputs[0].revents & POLLNVAL) {
        outputs[0].fd = open(arena_printf(arena, "/proc/self/fd/%d", bookmark), O_WRONLY | O_NONBLOCK | O_CLOEXEC);
        descriptor_defer_close(arena, outputs[0].fd);
        poll(outputs, COUNT_OF(outputs), 0);
    }
    return outputs[0].fd < 0 || (outputs[0].revents | outputs[1].revents) & (POLLERR | POLLHUP);
}
