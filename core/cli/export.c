// faultline export
#include "core/inspect/export.h"
#include "core/base/text.h"
#include "core/cli/commands.h"

#include <stdio.h>

int command_export(struct invocation *invocation)
{
    const struct settings *settings = invocation->settings;
    struct arena *arena = invocation->arena;
    struct export_run run;
    struct error error;
    if (settings->export_format == EXPORT_UNCHOSEN || !settings->export_dir) {
        complain("export needs --format sentry or --format otlp, and --output DIR");
        return EXIT_USAGE;
    }
    if (!export_start(&run, settings, &error))
        return command_refuse(&error);
    for (char **path = invocation->operands; *path; path++)
        if (!export_path(&run, *path))
            return EXIT_USAGE;
    printf("faultline: %s exported, %zu there already", text_count(arena, run.written, "report"), run.present);
    if (run.expected)
        printf(", %zu left out as no failure", run.expected);
    puts("");
    return run.walk.skipped && !run.walk.read ? EXIT_USAGE : 0;
}
