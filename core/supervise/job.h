// Job control for a command that makes a process group of its own, as `timeout` does.
//
// A shell makes the first process of a job the leader of its group, so that such a call changes nothing. With `run` as
// the leader it takes the command out of the terminal's reach, and `run` has to make up for that.
#pragma once

struct job {
    int terminal;   // -1 if there is none
    int lent_group; // the one that we have put in the foreground, or 0
};

struct job job_start(void);
// The command's group, if the terminal's signals would have reached that but for us. Else 0.
int job_detached_group(int command);
// Puts that group in the foreground, if ours is there.
void job_lend_terminal(struct job *job, int command);
void job_reclaim_terminal(struct job *job);
void job_end(struct job *job);
