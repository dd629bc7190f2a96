// Runs the scenes of the programs in tests/programs/values.
#pragma once

#include "tests/support/harness.h"

#include <stdlib.h>

static inline void scenes_build(const char *compiler, const char *file)
{
    must("%s -g -w -rdynamic -D_GNU_SOURCE -fstack-protector-strong $PROGRAMS/values/%s -o cases -lm -pthread",
         compiler, file);
}

static inline struct shimmed_run scene_run(const char *variables, const char *name)
{
    struct shimmed_run run = shimmed("%s ./cases %s", variables, name);
    cr_assert(run.report && run.outcome.status < 0, "%s: status %d\n%s", name, run.outcome.status, run.outcome.err);
    return run;
}
