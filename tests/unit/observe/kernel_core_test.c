#include "tests/support/harness.h"

#include "core/observe/kernel_core.h"

SUITE(kernel_core);

Test(kernel_core, a_pattern_is_expanded_as_far_as_it_is_known)
{
    struct core_subject subject = {7, 8, 11, .thread_name = "pool/1", .executable = "/srv/shop", .host = ".."};
    static const char *const rows[][2] = {
        {"core", "core"},
        {"/var/%e.%p.%i.%s", "/var/pool!1.7.8.11"},
        {"%E-%t-%P", "!srv!shop-*-*"},
        {"%h/100%%%", "!./100%"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        cr_assert_str_eq(core_pattern_expand(test_arena(), rows[i][0], &subject), rows[i][1]);
    subject.has_global_ids = subject.appends_pid = true;
    cr_assert_str_eq(core_pattern_expand(test_arena(), "core-%I", &subject), "core-8.7");
    cr_assert_str_eq(core_pattern_expand(test_arena(), "%p", &subject), "7");
}
