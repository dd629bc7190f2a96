// faultline doctor
#include "core/commands/commands.h"
#include "core/commands/doctor/checkup.h"

#include <stdio.h>

int command_doctor(struct invocation *invocation)
{
    struct arena *arena = invocation->arena;
    struct error error;
    const char *name = invocation->operands[0], *path = name ? checkup_locate(arena, name, &error) : NULL;
    if (name && !path)
        return command_refuse(&error);
    struct settings_request request = {invocation->settings->start_directory, path, &invocation->flags, false};
    struct checkup checkup = {arena, settings_load(arena, &request), buffer_in(arena), false};
    checkup_machine(&checkup);
    if (path)
        checkup_program(&checkup, path);
    fputs(checkup.findings.text, stdout);
    return checkup.needs_mending;
}
