// Runs a command with the shim, and sums up the reports of its process tree.
#pragma once

#include "core/commands/run/command.h"

enum run_result {
    RUN_FINISHED,
    RUN_HAD_NEW_CRASH, // only with fail-on-crash
    RUN_FAILED,        // Faultline's own failure
    RUN_COMMAND_NOT_FOUND,
    RUN_COMMAND_REFUSED,
};

// Runs once the causes are known, before they are printed. Returns false if Faultline itself has failed.
struct run_sequel {
    bool (*follow)(struct intake *intake, const struct ending *ending, void *argument);
    void *argument;
    // Runs the command in its own way, with the environment that is set by then. It may be NULL.
    struct ending (*conduct)(struct intake *intake, void *argument);
};

// `sequel` may be NULL. `ending` is the command's own, and stays zero if it never started.
enum run_result tree_run(char **command, const struct settings *settings, const struct run_sequel *sequel,
                         struct ending *ending);
