// Writing saved reports into a folder, each once, in the form that a service takes.
#pragma once

#include "config/settings.h"
#include "core/report/walk.h"

struct export_run {
    const struct settings *settings;
    struct walk walk;
    size_t written, present, expected;
    int folder;
    struct symbolizer *symbolizer;
};

// Makes the folder if need be.
MUST_CHECK bool export_start(struct export_run *run, const struct settings *settings, struct error *error);
// Takes a report file, or a folder with all below it. Complains and fails if there is none, or a file cannot be
// written.
bool export_path(struct export_run *run, const char *path);
