// Errors that the program survives: one report for each site, with a count.
#pragma once

#include "preload/record/capture.h"
#include "preload/wire/records.h"

// An exit without a message, that closely follows one on its thread, is that message's end. False if it is an exception
// that turns out to be no error.
bool error_report(struct wire_error error, struct call_site site);
// A test has failed by an assertion of its own, which is only counted.
void assertion_count(void);
// The thread has gone on with its work, so an exit is no longer the end of its last message.
void error_move_on(void);
// The process is exiting over a crash that has had its report.
void errors_end(void);
// Brings the counts up to date. Runs by itself at exit, but not at _exit.
void error_counts_flush(void);
