// Inspections for a process that must outlive them, such as one that has stopped another or supervises a command.
#pragma once

#include "config/settings.h"
#include "core/base/buffer.h"
#include "core/base/error.h"
#include "core/report/report.h"

// Both functions run in a worker.
struct isolated_job {
    // NULL on failure.
    struct report *(*inspect)(void *argument, struct error *error);
    // Appends what the caller needs of the report. It runs at most once, so it may save the report too.
    void (*pack)(struct report *report, struct buffer *packed, void *argument);
    void *argument;
};

MUST_CHECK bool isolated_run(struct isolated_job job, const struct settings *settings, struct buffer *packed,
                             struct error *error);

// For a caller that needs the whole report. NULL on failure.
struct report *isolated_report(struct arena *arena, struct report *(*inspect)(void *, struct error *), void *argument,
                               const struct settings *settings);

// A look at a live process, which is held meanwhile. `age` is in seconds, or 0.
struct live_job {
    const struct settings *settings;
    int pid;
    double age;
    void (*pack)(struct report *report, struct buffer *packed, void *job);
    bool is_traced;        // by us, already
    struct target *target; // set for `pack`
};

MUST_CHECK bool live_process_inspect(struct live_job job, struct buffer *packed, struct error *error);

// A report as `core` and `attach` give it: in the chosen format, and saved if the settings say so.
struct printed_report {
    struct buffer text;
    bool is_saved;
};

MUST_CHECK bool isolated_print(struct report *(*inspect)(void *, struct error *), void *argument,
                               const struct settings *settings, struct printed_report *printed, struct error *error);
// Stops the process meanwhile.
MUST_CHECK bool live_process_print(int pid, const struct settings *settings, struct printed_report *printed,
                                   struct error *error);
