// faultline triage
#include "core/commands/commands.h"
#include "core/commands/gather.h"
#include "core/inspect/saved.h"
#include "core/render/output.h"
#include "core/report/known.h"

#include <unistd.h>

int command_triage(struct invocation *invocation)
{
    const struct settings *settings = invocation->settings;
    struct causes causes = causes_start(settings);
    causes.shows_sightings = true;
    struct gathering gathering = {
        .settings = settings,
        .causes = &causes,
        .symbolizer = saved_symbolizer(settings),
        .walk = {.shows_progress = isatty(STDERR_FILENO), .cause_count = &causes.list.count, .wants_cores = true}};
    for (char **path = invocation->operands; *path; path++)
        if (!gather_path(&gathering, *path))
            return EXIT_USAGE;
    gather_finish(&gathering);
    causes.has_unread = gathering.walk.skipped;
    struct error error;
    if (settings->write_known ? !known_extend(&causes, settings->write_known, &error)
                              : settings->known && !known_read(&causes, settings->known, &error))
        return command_refuse(&error);
    causes_finish(&causes);
    if (!output_causes(settings, &causes) || (gathering.walk.skipped && !gathering.walk.read))
        return EXIT_USAGE;
    return causes_count_new(&causes) ? EXIT_NEW_CAUSE : 0;
}
