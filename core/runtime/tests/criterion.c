#include "core/base/path.h"
#include "core/runtime/tests/framework.h"

enum { CRITERION_TEST_DATA = 3 * WORD_SIZE, CRITERION_DATA_SIGNAL = 64 };

static void criterion_read(struct examination *examination)
{
    struct target *target = examination->target;
    struct report *report = examination->report;
    // A program that uses the variable has its own copy.
    uint64_t variable = target->executable
                            ? space_export(examination->space, path_name(target->executable), "criterion_current_test")
                            : 0;
    uint64_t test = target_word(
        target, variable ? variable : space_export(examination->space, "libcriterion", "criterion_current_test"));
    const char *name = target_string(target, examination->arena, target_word(target, test), NAME_MAX_BYTES);
    const char *suite =
        target_string(target, examination->arena, target_word(target, test + WORD_SIZE), NAME_MAX_BYTES);
    int wanted[2]; // .signal and .exit_code
    if (!name || !suite ||
        !target_read(target, target_word(target, test + CRITERION_TEST_DATA) + CRITERION_DATA_SIGNAL, wanted,
                     sizeof wanted))
        return;
    report->test = arena_printf(examination->arena, "%s::%s", suite, name);
    if ((wanted[0] && wanted[0] == report->seen.signal.number) ||
        (wanted[1] && wanted[1] == report->seen.error.exit_status))
        report->expected = "a criterion test that asks for this ending";
}

static bool detect(struct examination *examination)
{
    return space_image_named(examination->space, "libcriterion");
}

const struct runtime criterion_runtime = {.detect = detect, .read_test = criterion_read};
