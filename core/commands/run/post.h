// Sending a notice to `faultline run`, from a reporter or from another run inside it.
#pragma once

#include "core/report/report.h"
#include "preload/wire/notices.h"

// `folder` is that run's, or NULL if there is none. Each completes the notice, and returns whether the run has it.
bool post_notice(const char *folder, struct wire_notice *notice);
// If that fails, the run is told of the loss, if it can be.
bool post_report(const char *folder, struct wire_notice *notice, const struct report *report);
