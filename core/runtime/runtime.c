#include "core/runtime/runtime.h"

// The first to name a test wins, so pytest, which may have started any of the others, comes last.
static const struct runtime *const runtimes[] = {&glibc_runtime,      &cxx_runtime,        &criterion_runtime,
                                                 &catch2_runtime,     &googletest_runtime, &doctest_runtime,
                                                 &boost_test_runtime, &pytest_runtime};

void examine_failure(struct examination *examination)
{
    for (size_t i = 0; i < COUNT_OF(runtimes); i++)
        if (runtimes[i]->read_failure && runtimes[i]->detect(examination))
            runtimes[i]->read_failure(examination);
}

void examine_waits(struct examination *examination)
{
    for (size_t i = 0; i < COUNT_OF(runtimes); i++)
        if (runtimes[i]->read_waits && runtimes[i]->detect(examination))
            runtimes[i]->read_waits(examination);
}

void examine_test(struct examination *examination)
{
    for (size_t i = 0; i < COUNT_OF(runtimes) && !examination->target->is_private && !examination->report->test; i++)
        if (runtimes[i]->read_test && runtimes[i]->detect(examination))
            runtimes[i]->read_test(examination);
    examination->report->seen.error.test = examination->report->test;
}
