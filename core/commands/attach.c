// faultline attach
#include "core/commands/commands.h"
#include "core/inspect/isolated.h"
#include "core/render/output.h"

#include <limits.h>
#include <stdlib.h>

int command_attach(struct invocation *invocation)
{
    char *end;
    long pid = strtol(invocation->operands[0], &end, 10);
    if (*end || pid <= 0 || pid > INT_MAX) {
        complain("'%s' is not a process id", invocation->operands[0]);
        return EXIT_USAGE;
    }
    struct printed_report printed;
    struct error error;
    if (!live_process_print((int)pid, invocation->settings, &printed, &error))
        return command_refuse(&error);
    return output_write(invocation->settings, &printed.text) && printed.is_saved ? 0 : EXIT_USAGE;
}
