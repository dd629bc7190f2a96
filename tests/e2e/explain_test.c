#include "tests/e2e/explain_cases.h"

#include <string.h>

SUITE(explain);

struct diagnosis {
    const char *name, *kind, *says, *expression;
};

static void diagnoses_check(const struct diagnosis *cases, size_t count)
{
    for (const struct diagnosis *expected = cases; expected < cases + count; expected++) {
        if (!DIVISION_TRAPS && text_among(expected->kind, "division-by-zero arithmetic"))
            continue;
        struct shimmed_run run = case_run("", expected->name);
        cr_expect(text_equal(report_kind_word(run.report), expected->kind) &&
                      text_contains(run.outcome.err, expected->says) &&
                      text_equal(run.report->expression, expected->expression),
                  "%s: %s, %s\n%s", expected->name, report_kind_word(run.report),
                  run.report->expression ?: "no expression", run.outcome.err);
    }
}

Test(explain, each_crash_has_its_kind_and_sentence)
{
    static const struct diagnosis cases[] = {
        {"null_read", "null-dereference", "null pointer read", "count"},
        {"null_write_far_in", "null-dereference", "null pointer write", "large"},
        {"small_number", "null-dereference", "or a small number used as a pointer", "count"},
        {"null_call", "null-call", "done is NULL", "done"},
        {"data_call", "bad-jump", "which is data, not code (through done)", "done"},
        {"literal_write", "read-only-write", "a string literal or other constant text, \"constant\"", "text"},
        {"constant_write", "read-only-write", "a read-only part of cases", NULL},
        {"recursion", "stack-overflow", "calls deep, through p", NULL},
        {"large_frame", "stack-overflow", "one frame of 67,108,", NULL},
        {"short_file", "bus-error", "offset 5000, past the end of the mapped file short.dat, which has 0 bytes", NULL},
        {"unmapped", "bad-address", "read at 0x123456789000, where nothing is mapped", NULL},
        {"not_canonical", "bad-address", "read at 0x123456789abcde0, a wild pointer", "count"},
        {"poisoned", "bad-address", "a fill pattern of 0x5a bytes", "count"},
        {"text_as_pointer", "bad-address", "bytes spell \"overflow\"", "count"},
        {"failed_mmap", "bad-address", "The pointer is -1", "bytes"},
        {"zero_divisor", "division-by-zero", "parts is zero", "parts"},
        {"division_overflow", "arithmetic", "INT_MIN / -1", NULL},
        {"float_trap", "division-by-zero", "floating-point division by zero", NULL},
        {"trap", "trap", "reached a trap", NULL},
        {"breakpoint", "trap", "reached a breakpoint", NULL},
        {"no_instruction", "illegal-instruction",
         IS_AARCH64 ? "does not run the instruction 0x00010000" : "bytes that are no instruction", NULL},
        {"sent_by_child", "killed", "sent SIGSEGV; no line of this program is to blame", NULL},
        {"raised", "abort", "the program sent itself SIGSEGV", NULL},
        {"refused_call", "bad-syscall", "refused the system call chdir", NULL},
        {"aborted", "abort", "abort was called", NULL},
        {"unchecked_fopen", "null-dereference", "fgets faulted on a NULL argument", "file"},
        {"second_argument", "null-dereference", "strcmp faulted on a NULL argument", "found"},
        {"in_every_call", "null-dereference", "strcmp faulted on a NULL argument", "flag"},
        {"split_chain", "null-dereference", "node->next->next is NULL", "node->next->next"},
    };
    cases_build("gcc", "faults.c");
    diagnoses_check(cases, COUNT_OF(cases));
    cr_assert_null(case_run("", "sent_by_child").report->culprit);
}

Test(explain, the_c_library_s_words_are_the_message)
{
    static const struct {
        const char *name, *kind, *message;
    } cases[] = {
        {"assertion", "assertion", "Assertion `zero > 1' failed"},
        {"double_free", "heap-corruption", "double free detected"},
        {"heap_overrun", "heap-corruption", "corrupted top size"},
        {"stack_smashing", "buffer-overflow", "stack smashing detected"},
        {"fortified", "buffer-overflow", "buffer overflow detected"},
    };
    cases_build("gcc", "faults.c");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct report *report = case_run("", cases[i].name).report;
        cr_assert_str_eq(report_kind_word(report), cases[i].kind);
        assert_says(report->message, cases[i].message);
    }
}

Test(explain, a_null_that_did_not_fault_is_not_named)
{
    static const char *const cases[] = {"stepped_pointer",           "allowed_null_argument", "guarded_call",
                                        "guarded_call_beside_array", "returned_null",         "zero_sum_divisor",
                                        "null_format_argument",      "changed_since"};
    static const char *const compilers[] = {"gcc", "clang", "gcc -O2", "clang -O2"};
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        cases_build(compilers[i], "faults.c");
        for (size_t j = 0; j < COUNT_OF(cases); j++) {
            // Optimised, some of them no longer crash.
            bool crashes = i < 2 && (DIVISION_TRAPS || !text_equal(cases[j], "zero_sum_divisor"));
            struct shimmed_run run = crashes ? case_run("", cases[j]) : shimmed("./cases %s", cases[j]);
            cr_expect(!run.report || !text_among(run.report->expression, "other unused file spare"), "%s\n%s",
                      compilers[i], run.outcome.err);
        }
    }
}

Test(explain, cxx_pointers_are_named)
{
    static const struct diagnosis cases[] = {
        {"null_this", "null-dereference", "this is NULL", "this"},
        {"null_virtual_call", "null-dereference", "closed is NULL", "closed"},
        {"empty_unique_ptr", "null-dereference", "closed is NULL", "closed"},
        {"empty_shared_ptr", "null-dereference", "closed is NULL", "closed"},
        {"null_in_vector", "null-dereference", "accounts[1] is NULL", "accounts[1]"},
    };
    cases_build("g++", "pointers.cpp");
    diagnoses_check(cases, COUNT_OF(cases));
    cases_build("clang++", "pointers.cpp");
    diagnoses_check(cases, COUNT_OF(cases));
}

static void exceptions_check(const char *compiler)
{
    static const struct {
        const char *name, *type, *text;
    } cases[] = {
        {"literal", "literal_error", "a literal"},
        {"string_member", "string_error", "a string member, too long to lie inside it"},
        {"array_member", "array_error", "an array"},
        {"second_base", "second_base_error", "string member, too long to lie inside it"},
        {"virtual_base", "virtual_base_error", "a virtual base"},
        {"system_failure", "std::system_error", "open: No such file or directory"},
        {"plain_text", "char const*", "plain text"},
        {"plain_string", "std::string", "plain string"},
        {"number", "int", NULL},
        {"computed", "choosing_error", NULL},
    };
    cases_build(compiler, "exceptions.cpp");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct shimmed_run run = case_run("", cases[i].name);
        cr_assert_str_eq(report_kind_word(run.report), "uncaught-exception");
        cr_assert_str_eq(run.report->exception_type, cases[i].type);
        cr_assert(text_equal(run.report->message, cases[i].text), "%s", run.outcome.err);
    }
    assert_origin(case_run("", "rethrown"), ROLE_THROWN, "exceptions.cpp", "thrown by fail");
    assert_origin(case_run("", "rethrown_elsewhere"), ROLE_THROWN, "exceptions.cpp", "thrown by fail");
    assert_origin(case_run("", "caught_and_aborted"), ROLE_THROWN, "exceptions.cpp", "thrown by fail");
    cr_assert_null(case_run("", "handled_long_ago").report->exception_type);
}

Test(explain, exceptions_have_their_type_text_and_throw)
{
    exceptions_check("g++");
}

Test(explain, optimised_exceptions_have_them_too)
{
    exceptions_check("clang++ -O2");
}

static const struct report_value *value_named(const struct report *report, const char *name)
{
    FOR_EACH (value, &report->values)
        if (text_equal(value->name, name))
            return value;
    cr_assert_fail("no value %s", name);
    return NULL;
}

// Addresses differ between two runs.
static const char *addresses_removed(const char *text)
{
    char *result = text_replace(test_arena(), text, "NULL", "0x0");
    for (char *at = result; (at = strstr(at, "0x")); at += 2) {
        const char *end = at + 2 + strspn(at + 2, "0123456789abcdef");
        if (end > at + 3)
            memmove(at + 2, end, strlen(end) + 1);
    }
    return result;
}

static void gdb_agreement_check(const char *compiler, int least_known)
{
    cases_build(compiler, "values.c");
    struct shimmed_run run = case_run("", "scalars");
    struct strings lines = strings_split(test_arena(),
                                         must("gdb -nx -q -batch -ex run -ex 'echo VALUES\\n' -ex 'info args' -ex "
                                              "'info locals' --args ./cases scalars | sed '1,/^VALUES/d'"),
                                         '\n');
    int known = 0;
    FOR_EACH (line, &lines) {
        const char *equals = strstr(*line, " = ");
        if (!equals)
            continue;
        const struct report_value *value = value_named(run.report, format("%.*s", (int)(equals - *line), *line));
        if (!text_equal(report_value_state_word(value), "known"))
            continue;
        known++;
        // Faultline also shows what a pointer to a struct points at.
        const char *ours = addresses_removed(value->text),
                   *theirs = addresses_removed(
                       text_replace(test_arena(), equals + 3, "<synthetic pointer>", "<optimized out>"));
        cr_expect(text_equal(ours, theirs) || (text_equal(theirs, "0x") && text_starts(ours, "0x {")),
                  "%s: gdb has %s, the report %s", compiler, *line, value->text);
    }
    cr_assert_geq(known, least_known, "%s: %d known\n%s", compiler, known, run.outcome.err);
}

Test(explain, values_agree_with_gdb)
{
    gdb_agreement_check("gcc", 17);
    gdb_agreement_check("clang", 17);
    gdb_agreement_check("gcc -gdwarf-4", 17);
    gdb_agreement_check("gcc -O2", 8);
    gdb_agreement_check("clang -O2", 7); // clang 19 keeps one fewer than 14
}

Test(explain, secrets_are_masked_and_values_can_be_turned_off)
{
    cases_build("gcc", "values.c");
    struct shimmed_run run = case_run("", "secrets");
    assert_never_says(run.outcome.err, "hunter2");
    assert_never_says(must("cat reports/*.json"), "hunter2");
    cr_assert_str_eq(report_value_state_word(value_named(run.report, "db_password")), "masked");
    cr_assert_str_eq(report_value_state_word(value_named(run.report, "apiKey")), "masked");
    assert_says(value_named(run.report, "current")->text, "{user = \"admin\", password = <masked>}");
    assert_says(value_named(run.report, "monkey")->text, "\"banana\"");
    assert_says(value_named(run.report, "pin")->text, "\"4711\"");
    cr_assert_str_eq(report_value_state_word(value_named(case_run("FAULTLINE_SECRET=pin", "secrets").report, "pin")),
                     "masked");

    run = case_run("FAULTLINE_VALUES=off", "scalars");
    cr_assert_eq(run.report->values.count, 0);
    cr_assert_str_eq(run.report->expression, "missing");
    assert_never_says(must("cat reports/*.json"), "shelf");
}

Test(explain, a_local_that_is_not_set_is_not_shown_as_fact)
{
    for (int i = 0; i < 2; i++) {
        cases_build(i ? "clang" : "gcc", "values.c");
        const struct report *report = case_run("", "unset").report;
        cr_assert_str_eq(report->values.items[0].name, "result");
        cr_assert_str_eq(report_value_state_word(value_named(report, "result")), "uninitialized");
        cr_assert_str_eq(report_value_state_word(value_named(report, "never")), "uninitialized");
        cr_assert_null(value_named(report, "never")->text);
        cr_assert_str_eq(report_value_state_word(value_named(report, "sometimes")), "perhaps-uninitialized");
        cr_assert_str_eq(value_named(report, "always")->text, "4");
        FOR_EACH (value, &report->values)
            cr_assert_str_neq(value->name, "later");
    }
}

Test(explain, values_are_bounded_and_escaped)
{
    cases_build("gcc", "values.c");
    struct shimmed_run run = case_run("", "awkward");
    FOR_EACH (value, &run.report->values)
        cr_assert_lt(strlen(value->text), 100, "%s", value->name);
    assert_says(value_named(run.report, "endless")->text, "x\"...");
    assert_says(value_named(run.report, "many")->text, "0, ...}");
    cr_assert_str_eq(value_named(run.report, "wild")->text, "0x10 <unreadable>");
    assert_says(run.outcome.err, "[2J");
    assert_never_says(run.outcome.err, "\033");
}

Test(explain, library_types_show_their_contents)
{
    for (int i = 0; i < 2; i++) {
        cases_build(i ? "clang++" : "g++", "values.cpp");
        const struct report *report = case_run("", "library_types").report;
        cr_assert_str_eq(value_named(report, "title")->text, "\"a title\"");
        cr_assert_str_eq(value_named(report, "brief")->text, "\"short\"");
        cr_assert_str_eq(report_value_state_word(value_named(report, "brief")), "known");
        cr_assert_str_eq(value_named(report, "lengthy")->text, "\"yyyyyyyyyyyyyyyyyyyyyyyyyyyyyy\"");
        cr_assert_str_eq(value_named(report, "now")->text, "closed");
        cr_assert_str_eq(value_named(report, "counts")->text, "vector of 3 {1, 2, 3}");
        cr_assert_str_eq(value_named(report, "empty")->text, "NULL");
    }
}

struct history {
    const char *name, *says, *allocated, *freed;
};

static void histories_check(const char *allocator, const struct history *cases, size_t count)
{
    for (const struct history *expected = cases; expected < cases + count; expected++) {
        struct shimmed_run run =
            case_run(format("LD_PRELOAD=$SHIM:$BUILD/lib/libfaultline-heap.so%s", allocator), expected->name);
        assert_says(run.outcome.err, expected->says);
        if (expected->allocated)
            assert_origin(run, ROLE_ALLOCATED, "heap.cpp", expected->allocated);
        if (expected->freed)
            assert_origin(run, ROLE_FREED, "heap.cpp", expected->freed);
        size_t of_heap = run.report->origins.count - !!report_origin(run.report, ROLE_PRODUCED);
        cr_assert_eq(of_heap, !!expected->allocated + !!expected->freed, "%s", run.outcome.err);
    }
}

static const struct history USES_AFTER_FREE[] = {
    {"followed_from_freed", "read from 8 bytes into a block of 16 bytes that was already freed", "made by malloc",
     "dropped by free"},
    {"followed_from_deleted", "40 bytes into a block of 64 bytes", "made by array new", "dropped by array delete"},
    {"followed_from_aligned", "24 bytes into a block of 128 bytes", "made by aligned new", "dropped by aligned delete"},
    {"followed_from_nothrow", "40 bytes into a block of 64 bytes", "made by nothrow new", "dropped after nothrow"},
    {"followed_from_reused", "item->count is NULL", NULL, NULL},
    {"followed_from_reused_by_nothrow", "item->count is NULL", NULL, NULL},
};

Test(explain, heap_history_over_glibc)
{
    static const struct history cases[] = {
        {"freed_twice", "double free of a block of 24 bytes", "made by malloc", "dropped by free"},
        {"large_freed_twice", "double free of a block of 20,000 bytes", "made by malloc", "dropped by free"},
        {"deleted_twice", "double free", "made by new", "dropped by delete"},
        {"freed_after_realloc", "double free", "made by malloc", "dropped by realloc"},
        {"freed_inside", "16 bytes into a block of 64 bytes.", "made by malloc", NULL},
        {"read_from_unmapped", "5000 bytes into a block of 67,108,864 bytes", "made by malloc", "dropped by free"},
    };
    cases_build("g++", "heap.cpp");
    histories_check("", cases, COUNT_OF(cases));
    size_t first = __GLIBC_PREREQ(2, 34) ? 0 : 1; // an older one leaves a valid pointer for the first case to follow
    histories_check("", USES_AFTER_FREE + first, COUNT_OF(USES_AFTER_FREE) - first);
}

// jemalloc does not notice a bad free, so only faults are reported.
Test(explain, heap_history_over_jemalloc)
{
    cr_assert_str_empty(sh("LD_PRELOAD=libjemalloc.so.2 /bin/true").err);
    cases_build("g++", "heap.cpp");
    histories_check(":libjemalloc.so.2", USES_AFTER_FREE, COUNT_OF(USES_AFTER_FREE));
}

Test(explain, heap_history_leaves_a_c_program_s_cxx_plugin_working)
{
    write_file("plugin.cpp", "#include <new>\nextern \"C\" int work(unsigned long huge)\n{\n    delete new int;\n"
                             "    try { return !new char[huge]; } catch (std::bad_alloc &) {}\n"
                             "    return new (std::nothrow) char[huge] ? 1 : 42;\n}\n");
    write_file("host.c", "#include <dlfcn.h>\nint main(void)\n{\n"
                         "    int (*work)(unsigned long) = dlsym(dlopen(\"./plugin.so\", RTLD_NOW), \"work\");\n"
                         "    return work(1UL << 60);\n}\n");
    must("g++ -shared -fPIC plugin.cpp -o plugin.so && gcc host.c -o host");
    cr_assert_eq(shimmed("LD_PRELOAD=$SHIM:$BUILD/lib/libfaultline-heap.so ./host").outcome.status, 42);
}
