#include "core/supervise/job.h"

#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

// The rest of a pipeline is in our group, and may need the terminal as much, as a pager does.
struct job job_start(void)
{
    struct stat output;
    bool is_in_pipeline = fstat(STDOUT_FILENO, &output) == 0 && S_ISFIFO(output.st_mode);
    return (struct job){is_in_pipeline ? -1 : open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC), 0};
}

int job_detached_group(int command)
{
    return getpgrp() == getpid() && getpgid(command) == command && getsid(command) == getsid(0) ? command : 0;
}

void job_lend_terminal(struct job *job, int command)
{
    int group = job->terminal >= 0 ? job_detached_group(command) : 0;
    if (!group || tcgetpgrp(job->terminal) != getpid() || tcsetpgrp(job->terminal, group) != 0)
        return;
    job->lent_group = group;
    kill(-group, SIGCONT); // it may have tried to read meanwhile
}

void job_reclaim_terminal(struct job *job)
{
    if (job->lent_group && tcgetpgrp(job->terminal) == job->lent_group)
        tcsetpgrp(job->terminal, getpid());
    job->lent_group = 0;
}

void job_end(struct job *job)
{
    job_reclaim_terminal(job);
    if (job->terminal >= 0)
        close(job->terminal);
}
