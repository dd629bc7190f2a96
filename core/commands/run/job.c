#include "core/commands/run/job.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

struct job job_start(void)
{
    return (struct job){.terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC)};
}

bool job_is_in_foreground(const struct job *job)
{
    return getpgrp() == getpid() && (job->lent_group || tcgetpgrp(job->terminal) == getpid());
}

int job_detached_group(int command)
{
    return getpgrp() == getpid() && getpgid(command) == command && getsid(command) == getsid(0) ? command : 0;
}

void job_lend_terminal(struct job *job, int command)
{
    int group = job->terminal >= 0 && !job->is_wanted_here ? job_detached_group(command) : 0;
    if (group && tcgetpgrp(job->terminal) == group) // an interactive shell has taken it
        job->lent_group = group;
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

void job_keep_terminal(struct job *job)
{
    job_reclaim_terminal(job);
    job->is_wanted_here = true;
    kill(0, SIGCONT);
}

void job_end(struct job *job)
{
    job_reclaim_terminal(job);
    if (job->terminal >= 0)
        close(job->terminal);
}
