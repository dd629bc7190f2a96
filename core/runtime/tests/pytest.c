#include "core/base/text.h"
#include "core/runtime/glibc/environment.h"
#include "core/runtime/tests/framework.h"

#include <string.h>

// This one variable is the only part of the environment that a report holds.
static const char *pytest_current(struct examination *examination)
{
    FOR_EACH (entry, glibc_environment(examination)) {
        const char *value = text_after(*entry, "PYTEST_CURRENT_TEST=");
        if (!value)
            continue;
        char *name = arena_strndup(examination->arena, value, NAME_MAX_BYTES);
        if (text_ends(name, " (call)"))
            name[strlen(name) - strlen(" (call)")] = '\0';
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
