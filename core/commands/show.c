// faultline show
#include "core/commands/commands.h"
#include "core/inspect/saved.h"
#include "core/render/output.h"

int command_show(struct invocation *invocation)
{
    struct error error;
    struct report *report = saved_open(invocation->operands[0], invocation->settings, &error);
    if (!report)
        return command_refuse(&error);
    struct buffer text = buffer_in(invocation->arena);
    output_render_report(invocation->settings, report, &text);
    return output_write(invocation->settings, &text) ? 0 : EXIT_USAGE;
}
