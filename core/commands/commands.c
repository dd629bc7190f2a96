#include "core/commands/commands.h"

#include "config/options.h"

#include <limits.h>

const struct command commands[] = {
    {"run", "[--] COMMAND...", "run a process tree, report its crashes, and end with their causes",
     "faultline run ./server --port 8080\n"
     "faultline run --errors --hang-after 60 -- ctest\n"
     "faultline run --report-dir reports --format junit --output crashes.xml -- make check",
     FOR_RUN, 1, INT_MAX, command_run},
    {"why", "[--] COMMAND...", "run it, and after a crash run it again to catch the cause",
     "faultline why -- ./shop\n"
     "faultline why -- ctest -R cart\n"
     "faultline why --tries 200 -- ./flaky_test",
     FOR_RUN | FOR_WHY, 1, INT_MAX, command_why},
    {"show", "REPORT.json", "print a saved report",
     "faultline show reports/9f2c41d07ab3e655-1766664000-5be1c0de.json\n"
     "faultline show --debug-dir symbols/ --frames all crash.json",
     FOR_SHOW, 1, 1, command_show},
    {"triage", "DIR|REPORT...", "group saved reports by cause",
     "faultline triage shard-1/ shard-2/ --format html --output causes.html\n"
     "faultline triage reports/ --known known-crashes.txt",
     FOR_TRIAGE, 1, INT_MAX, command_triage},
    {"export", "DIR|REPORT...",
     "write each saved report as a file for Sentry or OpenTelemetry, unless it is there already",
     "faultline export --format sentry --output outbox/ reports/\n"
     "faultline export --format otlp --output outbox/ --debug-dir symbols/ reports/",
     FOR_EXPORT, 1, INT_MAX, command_export},
    {"annotate", "[LOG]", "pass a log through, and add a report after each stack trace",
     "faultline annotate ci.log\n"
     "dmesg | faultline annotate --binary build/server",
     FOR_ANNOTATE, 0, 1, command_annotate},
    {"core", "CORE|- [PROGRAM]", "report from a core file, or from one on standard input",
     "faultline core core.4121\n"
     "coredumpctl dump | faultline core -\n"
     "faultline core --sysroot rootfs/ core.4121",
     FOR_CORE, 1, 2, command_core},
    {"attach", "PID", "report where a live process is, and leave it running", "faultline attach 4121", FOR_ATTACH, 1, 1,
     command_attach},
    {"config", "", "print the settings in force, or which rule decides a path",
     "faultline config\n"
     "faultline config --explain deps/queue/queue.c",
     FOR_CONFIG, 0, 0, command_config},
    {"doctor", "[PROGRAM]", "say whether reports will work here and for this program, and what to mend",
     "faultline doctor ./server", FOR_DOCTOR, 0, 1, command_doctor},
};

const size_t command_count = COUNT_OF(commands);

int command_refuse(const struct error *error)
{
    complain("%s", error->message);
    return EXIT_USAGE;
}
