// People store fingerprints. These values were worked out from docs/reference/fingerprints.md, and must never change.
#include "core/attribute/attribute.h"
#include "tests/support/harness.h"

SUITE(fingerprint_recipe);

static struct report *report_at(enum kind kind, struct frame culprit, const char *line)
{
    struct report *report = report_create(test_arena());
    report->kind = kind;
    report->culprit = arena_copy(test_arena(), &culprit, sizeof culprit);
    if (line) {
        report->source = ARENA_NEW(test_arena(), struct excerpt);
        report->source->first_line = culprit.line;
        VECTOR_PUSH(test_arena(), &report->source->lines, line);
    }
    return report;
}

static const char *fingerprint_of(struct report *report)
{
    analyze_fingerprint(report);
    return report->fingerprint;
}

Test(fingerprint_recipe, each_form_has_its_stored_value)
{
    struct frame frame = {.function = "shop::Cart<int>::total", .file = "/a/cart.cpp", .line = 12, .function_line = 9};
    struct report *report = report_at(KIND_ABORT, frame, "\tf(\"a // b\", /* why */ 1); // note");
    cr_expect_str_eq(fingerprint_of(report), "eac00e76b646e15a");
    VECTOR_PUSH(test_arena(), &report->source->before, "f(\"a // b\",1);");
    cr_expect_str_eq(fingerprint_of(report), "eac00f76b646e30d");
    cr_expect_str_eq(fingerprint_of(report_at(KIND_ABORT, frame, NULL)), "84bfe0ba88a3dad7");
    cr_expect_str_eq(fingerprint_of(report_at(KIND_HANG, frame, "i++;")), "568692affb178b44");

    frame = (struct frame){.function = "total", .function_offset = 0x1a, .module = "/a/shop", .offset = 0x12f4};
    cr_expect_str_eq(fingerprint_of(report_at(KIND_ABORT, frame, NULL)), "0b0b461bd113bba8");
    frame.function = NULL;
    report = report_at(KIND_ABORT, frame, NULL);
    cr_expect_str_eq(fingerprint_of(report), "653f0b921cc5280b");
    report->culprit = NULL;
    report->process.executable = "/a/shop";
    report->signal = &(struct report_signal){.name = "SIGABRT"};
    cr_expect_str_eq(fingerprint_of(report), "c5d5eac3c6a3b28f");
}

static const char *in_function(const char *function)
{
    return fingerprint_of(
        report_at(KIND_ABORT, (struct frame){.function = function, .file = "a.c", .line = 1}, "f();"));
}

Test(fingerprint_recipe, only_functions_that_compilers_make_up_share_a_name)
{
    const char *made_up[] = {"main::operator()", "main._omp_fn.0", ".omp_outlined.", "shop::{closure#0}"};
    for (size_t i = 0; i < COUNT_OF(made_up); i++)
        cr_expect_str_eq(in_function(made_up[i]), in_function("main::{lambda}"), "%s", made_up[i]);
    cr_expect_str_neq(in_function("comp_add"), in_function("comp_remove"));
}

Test(fingerprint_recipe, a_test_body_goes_by_its_heading)
{
    const char *names[] = {"Cart_Total_Test::TestBody", "C_A_T_C_H_T_E_S_T_2", "CATCH2_INTERNAL_TEST_14"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct report *report =
            report_at(KIND_ABORT, (struct frame){.function = names[i], .file = "a.cpp", .line = 3}, "f();");
        report->source->before = strings_split(test_arena(), "}\nTEST(Cart, Total) {\n    Cart cart;", '\n');
        cr_expect_str_eq(fingerprint_of(report), "65ebf8c7d8a736b2", "%s", names[i]);
    }
}
