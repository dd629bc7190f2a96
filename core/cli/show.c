// faultline show
#include "core/cli/commands.h"
#include "core/cli/output.h"
#include "core/cli/saved.h"
#include "core/report/json.h"

int command_show(struct invocation *invocation)
{
    struct error error;
    struct report *report = report_load(invocation->arena, invocation->operands[0], &error);
    if (!report) {
        complain("%s", error.message);
        return EXIT_USAGE;
    }
    struct library *library = saved_library(invocation->settings);
    if (library)
        saved_resolve(report, library, invocation->settings);
    return output_report(invocation->settings, report) ? 0 : EXIT_USAGE;
}
