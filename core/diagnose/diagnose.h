// Gives a report its findings, and what hangs on them.
#pragma once

#include "config/settings.h"
#include "core/report/report.h"

// Sets the findings, kind, title, summary and details from the observations. It may be run again.
void diagnose(struct report *report);
// Adds to a finished report what another run has seen.
void diagnose_further(struct report *report, const struct observations *seen);
void diagnose_hints(struct report *report, const struct settings *settings);
void diagnose_next_step(struct report *report, const struct settings *settings);
// Arguments are left out where they may hold a secret, as what we print goes into logs.
bool command_may_be_shown(const struct strings *command, const struct settings *settings);
