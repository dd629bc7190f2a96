#include "core/debuginfo/names.h"
#include "tests/support/harness.h"

#include <string.h>

SUITE(names);

Test(names, are_what_a_person_would_write)
{
    const char *pairs[][2] = {
        {"_ZNK4shop5ShelfIiE5firstEv", "shop::Shelf<int>::first"},
        {"_ZNSt6vectorIiSaIiEE2atEm", "std::vector<int>::at"},
        {"_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE6appendEPKc", "std::string::append"},
        {"_ZN12_GLOBAL__N_14loadEv.cold", "load"},
        {"_Z4nameB5cxx11v", "name"},
        {"_ZZ4mainENKUlvE_clEv", "main::{lambda}"},
        {"_ZZ4mainENK3$_0clEv", "main::{lambda}"},
        {"_ZN1AltERKS_", "A::operator<"},
        {"_ZdlPv", "operator delete"},
        {"_ZN7counter7Counter5store17h0123456789abcdefE", "counter::Counter::store"},
        {"_RNvCs1234_7mycrate3foo", "mycrate::foo"},
        {"fclose@@GLIBC_2.2.5", "fclose"},
        {"msort_with_tmp.part.0", "msort_with_tmp"},
        {"main", "main"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        cr_expect_str_eq(name_from_symbol(test_arena(), pairs[i][0]), pairs[i][1], "%s",
                         name_from_symbol(test_arena(), pairs[i][0]));
}

Test(names, unbalanced_text_is_survived_and_never_empty)
{
    static const char *const pieces[] = {"<", ">", "(", ")", "::",    "operator", "{lambda",
                                         "}", " ", ",", "a", "[abi:", "$_",       "->"};
    uint64_t seed = 4;
    for (int round = 0; round < 5000; round++) {
        struct strings text = {0};
        VECTOR_PUSH(test_arena(), &text, "f");
        for (uint64_t i = random_below(&seed, 12); i > 0; i--)
            VECTOR_PUSH(test_arena(), &text, pieces[random_below(&seed, COUNT_OF(pieces))]);
        cr_assert_gt(strlen(name_shorten(test_arena(), strings_join(test_arena(), &text, ""))), 0);
    }
}
