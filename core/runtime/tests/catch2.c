#include "core/base/text.h"
#include "core/runtime/tests/framework.h"

enum { CATCH_CONTEXT_SIZE = 6 * WORD_SIZE, CATCH_RUN_CONTEXT_REACH = 32 * WORD_SIZE };

// The context points at the RunContext, whose first pointer to a named record is the active test case.
static uint64_t catch2_current(struct examination *examination, uint64_t context)
{
    struct target *target = examination->target;
    for (uint64_t slot = context; slot < context + CATCH_CONTEXT_SIZE; slot += WORD_SIZE) {
        uint64_t run = target_word(target, slot);
        const char *type = target_string(
            target, examination->arena,
            target_word(target, target_word(target, target_word(target, run) - WORD_SIZE) + WORD_SIZE), NAME_MAX_BYTES);
        if (!text_equal(type, "N5Catch10RunContextE") || target_word(target, target_word(target, run) - 2L * WORD_SIZE))
            continue;
        for (uint64_t at = run; at < run + CATCH_RUN_CONTEXT_REACH; at += WORD_SIZE) {
            uint64_t test = target_word(target, at);
            // 3.x has a handle that points at the record.
            test = std_string_at(examination, test) ? test : target_word(target, test);
            if (std_string_at(examination, test))
                return test;
        }
    }
    return 0;
}

// The test's properties follow its file and line, which lie further in before 3.0.
static bool may_fail(struct examination *examination, uint64_t test)
{
    enum { SHOULD_OR_MAY_FAIL = 4 | 8, PROPERTIES_MAX = 1 << 8, LINE_MAX_NUMBER = 1 << 24 };
    static const uint64_t places[] = {104, 144};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        uint64_t at = test + places[i], line = target_word(examination->target, at + WORD_SIZE);
        if (line && line < LINE_MAX_NUMBER && constant_text_at(examination, target_word(examination->target, at)))
            return target_word(examination->target, at + 2L * WORD_SIZE) % PROPERTIES_MAX & SHOULD_OR_MAY_FAIL;
    }
    return false;
}

static void catch2_read(struct examination *examination)
{
    uint64_t context = framework_symbol(examination, "libCatch2", "_ZN5Catch15IMutableContext14currentContextE");
    context = context ? context : framework_symbol(examination, "libCatch2", "_ZN5Catch7Context14currentContextE");
    // The variable is a pointer to the context, or in later 3.x the context itself.
    uint64_t test = catch2_current(examination, target_word(examination->target, context));
    test = test ? test : catch2_current(examination, context);
    examination->report->test = std_string_at(examination, test);
    if (test && examination->fate && may_fail(examination, test))
        examination->report->expected = MAY_FAIL;
}

static bool detect(struct examination *examination)
{
    return stack_mentions(examination->report, "Catch::", "catch");
}

const struct runtime catch2_runtime = {.detect = detect, .read_test = catch2_read};
