// Boost.Test makes each suite a namespace and each test a class.
#include "core/base/text.h"
#include "core/runtime/tests/framework.h"

#include <string.h>

static void boost_test_read(struct examination *examination)
{
    static const char body[] = "::test_method";
    struct arena *arena = examination->arena;
    FOR_EACH (frame, report_frames(examination->report)) {
        const char *function = frame->function ? name_without_arguments(arena, frame->function) : "";
        if (text_ends(function, body))
            examination->report->test =
                text_replace(arena, arena_strndup(arena, function, strlen(function) - strlen(body)), "::", "/");
    }
}

static bool detect(struct examination *examination)
{
    return stack_mentions(examination->report, "boost::execution_monitor::", "execution_monitor");
}

const struct runtime boost_test_runtime = {.detect = detect, .read_test = boost_test_read};
