// faultline show
#include "core/base/path.h"
#include "core/commands/commands.h"
#include "core/inspect/saved.h"
#include "core/render/output.h"
#include "core/report/cores.h"

int command_show(struct invocation *invocation)
{
    struct error error;
    struct report *report = saved_open(invocation->operands[0], invocation->settings, &error);
    if (!report)
        return command_refuse(&error);
    report->core = cores_find(path_folder(invocation->arena, invocation->operands[0]), report);
    struct buffer text = buffer_in(invocation->arena);
    output_render_report(invocation->settings, report, &text);
    return output_write(invocation->settings, &text) ? 0 : EXIT_USAGE;
}
