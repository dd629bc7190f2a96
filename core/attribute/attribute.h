// Whose each frame is, which is to blame, and what identifies the cause. Each may be run again.
#pragma once

#include "config/settings.h"
#include "core/report/report.h"

// Maps paths and generated code, then tells the user's frames from the rest.
void analyze_frames(struct report *report, const struct settings *settings);
// For a live process: finds a deadlock, and makes the report about the thread that says most. Needs analyze_frames.
void analyze_waits(struct report *report);
// Chooses the culprit, and reads its source. Needs analyze_frames.
void analyze_culprit(struct report *report, const struct settings *settings);
// Gives the user's frames of the crashed thread their source. Needs analyze_culprit.
void analyze_frame_sources(struct report *report, const struct settings *settings);
// Says how to get lines, where the culprit has none.
void analyze_missing_info(struct report *report);
// The host, release, environment and tags that the settings give.
void analyze_labels(struct report *report, const struct settings *settings);
void analyze_fingerprint(struct report *report);
// Marks a death that a test or a rule expects.
void analyze_expectation(struct report *report, const struct settings *settings);
