// faultline run, and faultline why
#include "core/commands/commands.h"
#include "core/commands/run/descendants.h"
#include "core/commands/run/inheritance.h"
#include "core/commands/run/run.h"
#include "core/commands/why/why.h"

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

static int run_end(enum run_result result, const struct ending *ending)
{
    static const int statuses[] = {[RUN_FINISHED] = 0,
                                   [RUN_HAD_NEW_CRASH] = EXIT_NEW_CAUSE,
                                   [RUN_FAILED] = EXIT_RUN_FAILED,
                                   [RUN_COMMAND_NOT_FOUND] = EXIT_NOT_FOUND,
                                   [RUN_COMMAND_REFUSED] = EXIT_CANNOT_RUN};
    return ending->status || ending->timed_out ? ending_repeat(ending) : statuses[result];
}

// Before anything is opened or started.
static void process_prepare(struct settings *settings)
{
    standard_streams_reserve();
    settings_find_core_folder(settings);
    tree_adopt_orphans(settings->arena);
}

int command_run(struct invocation *invocation)
{
    process_prepare(invocation->settings);
    struct ending ending = {0};
    return run_end(tree_run(invocation->operands, invocation->settings, NULL, &ending), &ending);
}

int command_why(struct invocation *invocation)
{
    process_prepare(invocation->settings);
    struct ending ending = {0};
    return run_end(why_run(invocation->operands, invocation->settings, &ending), &ending);
}
