// The one pass that takes secrets out of a report, whoever recorded the text that holds them.
#pragma once

#include "core/privacy/secrets.h"
#include "core/report/report.h"

// Masks what has a secret's shape, and every copy of that or of what `secrets` knows already. It may be run again.
void report_mask(struct report *report, struct secrets *secrets);
// For a command line that has lost a part, which the suggested command must not show either.
void why_drop_arguments(struct report *report);
