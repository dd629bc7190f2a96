// The passes that turn collected frames and evidence into a finished report. Each may be run again.
#pragma once

#include "config/settings.h"
#include "core/report/report.h"

// Maps paths and generated code, then tells the user's frames from the rest.
void analyze_frames(struct report *report, const struct settings *settings);
// Where a source file that the debug info names is on this machine, as far as can be told.
const char *source_locate(const struct settings *settings, struct arena *arena, const char *file, const char *module);
// For a live process: finds a deadlock, and makes the report about the thread that says most. Needs analyze_frames.
void analyze_waits(struct report *report);
// Chooses the culprit, and reads its source. Needs analyze_frames.
void analyze_culprit(struct report *report, const struct settings *settings);
// Gives the user's frames of the crashed thread their source. Needs analyze_culprit.
void analyze_frame_sources(struct report *report, const struct settings *settings);
// Sets the kind, title, summary and details from the evidence.
void analyze_diagnosis(struct report *report);
// Says how to get lines, where the culprit has none.
void analyze_missing_info(struct report *report);
// The host, release, environment and tags that the settings give.
void analyze_labels(struct report *report, const struct settings *settings);
void analyze_hints(struct report *report, const struct settings *settings);
void analyze_fingerprint(struct report *report);
// Marks a death that a test or a rule expects.
void analyze_expectation(struct report *report, const struct settings *settings);
