// faultline show
#include "core/cli/commands.h"
#include "core/render/text.h"
#include "core/report/json.h"
#include <unistd.h>

int command_show(struct invocation *invocation)
{
    struct error error;
    struct report *report = report_load(invocation->arena, invocation->operands[0], &error);
    if (!report) {
        complain("%s", error.message);
        return EXIT_USAGE;
    }
    struct buffer out = buffer_in(invocation->arena);
    render_text(report,
                (struct text_style){settings_want_color(invocation->settings, isatty(STDOUT_FILENO)),
                                    invocation->settings->frames == FRAMES_ALL},
                &out);
    return fputs(out.text, stdout) < 0 ? EXIT_USAGE : 0;
}
