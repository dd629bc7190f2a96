// Job control for a command that makes a process group of its own, as `timeout` does.
//
// A shell makes the first process of a job the leader of its group, so that such a call changes nothing. With `run` as
// the leader it takes the command out of the terminal's reach, and `run` has to make up for that.
#pragma once

#include <stdbool.h>

struct job {
    int terminal;        // -1 if there is none
    int lent_group;      // the one that we have put in the foreground, or 0
    bool is_wanted_here; // by the rest of our pipeline, such as a pager
};

struct job job_start(void);
// Whether a shell waits for us, as the leader of its foreground job.
bool job_is_in_foreground(const struct job *job);
// The command's group, if the terminal's signals would have reached that but for us. Else 0.
int job_detached_group(int command);
// Puts that group in the foreground, if ours is there.
void job_lend_terminal(struct job *job, int command);
void job_reclaim_terminal(struct job *job);
// For when our own group has been stopped for using the terminal.
void job_keep_terminal(struct job *job);
void job_end(struct job *job);
