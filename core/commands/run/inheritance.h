// What `run` has inherited in its command's stead, and must not keep to itself.
#pragma once

#include "config/settings.h"

#include <sys/time.h>

// No file of ours may take the place of a closed standard stream. The command finds them closed all the same.
void standard_streams_reserve(void);

struct timers {
    struct itimerval values[ITIMER_PROF + 1];
};

// A fork drops the interval timers, which an exec would have kept.
struct timers timers_take(void);
void timers_set(const struct timers *timers);

// Closes our ends of the pipes and sockets that the command has now, so that its closing them is felt at the other
// end. Standard error stays, and whatever the results are written to.
void channels_give_up(const struct settings *settings);
// A handle on standard output that does not keep a pipe open. Take it before the channels are given up.
int output_bookmark(void);
// Whether nobody reads that, or standard error, any more. True if there is no telling.
bool outputs_may_be_closed(int bookmark);
