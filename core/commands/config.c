// faultline config
#include "config/print.h"
#include "core/attribute/ownership.h"
#include "core/base/text.h"
#include "core/commands/commands.h"
#include "core/commands/run/preload.h"
#include "core/report/store.h"
#include "core/source/file.h"
#include "preload/wire/notices.h"

#include <stdio.h>
#include <stdlib.h>

int command_config(struct invocation *invocation)
{
    const struct settings *settings = invocation->settings;
    if (settings->preload) {
        const char *list = preload_list(settings);
        if (settings->report_dir && !settings->disable && !getenv(RUN_FOLDER_VARIABLE)) // a program is about to start
            store_folder_share(invocation->arena, settings->report_dir);
        return list && puts(list) >= 0 ? 0 : EXIT_USAGE;
    }
    if (settings->explain)
        puts(text_printable(invocation->arena, rules_explain(settings, source_locate(settings, invocation->arena,
                                                                                     settings->explain, NULL))));
    else
        settings_print(settings);
    return settings->problems.count ? EXIT_USAGE : 0;
}
