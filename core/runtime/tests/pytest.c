#include "core/base/text.h"
#include "core/runtime/glibc/environment.h"
#include "core/runtime/tests/framework.h"

#include <string.h>

// This one variable is the only part of the environment that a report holds.
static const char *pytest_current(struct examination *examination)
{
    FOR_EACH (entry, glibc_environment(examination)) {
        char *name = text_after(*entry, "PYTEST_CURRENT_TEST=")
                         ? arena_strndup(examination->arena, strchr(*entry, '=') + 1, NAME_MAX_BYTES)
                         : NULL;
        if (text_ends(name, " (call)"))
            name[strlen(name) - strlen(" (call)")] = '\0';
        if (name)
            return name;
    }
    return NULL;
}

static void pytest_read(struct examination *examination)
{
    examination->report->test = pytest_current(examination);
}

// Any program with the shim may have been started by a test.
static bool detect(struct examination *examination)
{
    return examination->target->process_record;
}

const struct runtime pytest_runtime = {.detect = detect, .read_test = pytest_read};
