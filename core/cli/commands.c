#include "core/cli/commands.h"

#include "config/options.h"

#include <limits.h>

const struct command commands[] = {
    {"show", "REPORT.json", "print a saved report",
     "faultline show reports/9f2c41d07ab3e655-1766664000-5be1c0de.json\n"
     "faultline show --debug-dir symbols/ --frames all crash.json",
     FOR_SHOW, 1, 1, command_show},
    {"config", "", "print the settings in force, or which rule decides a path",
     "faultline config\n"
     "faultline config --explain deps/queue/queue.c",
     FOR_CONFIG, 0, 0, command_config},
};

const size_t command_count = COUNT_OF(commands);
