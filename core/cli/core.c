// faultline core
#include "core/cli/commands.h"
#include "core/inspect/core_dump.h"
#include "core/render/output.h"

#include <fcntl.h>
#include <unistd.h>

// The kernel starts a core handler with neither, and a file that is opened must not take their place.
static void outputs_ensure(void)
{
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            dup2(open("/dev/null", O_WRONLY), descriptor);
}

int command_core(struct invocation *invocation)
{
    outputs_ensure();
    const struct settings *settings = invocation->settings;
    struct core_request request = {invocation->operands[0], invocation->operands[1], settings->sysroot};
    struct printed_report printed;
    struct error error;
    if (!core_dump_print(&request, settings, &invocation->flags, &printed, &error))
        return command_refuse(&error);
    return output_write(settings, &printed.text) && printed.is_saved ? 0 : EXIT_USAGE;
}
