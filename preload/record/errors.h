// Errors that the program survives: one report for each site, with a count.
#pragma once

#include "preload/record/capture.h"
#include "preload/wire/records.h"

void error_report(struct wire_error error, struct call_site site);
// Brings the counts up to date. Runs by itself at exit, but not at _exit.
void error_counts_flush(void);
