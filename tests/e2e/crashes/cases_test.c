// Each crash case gives the answer that is marked in it.
#include "core/base/path.h"
#include "core/base/signals.h"
#include "tests/e2e/crashes/case.h"

#include <criterion/parameterized.h>
#include <string.h>

SUITE(cases);

enum { COLUMNS_MAX = 120 };
// Each is false unless the case is about it.
#define OUTSIDE_CAUSES "layout-mismatch defined-twice unloaded other-processor without-lock threads-left-behind"

ParameterizedTestParameters(cases, give_the_marked_answer)
{
    size_t count;
    struct case_job *jobs = case_jobs(NULL, &count);
    return cr_make_param_array(struct case_job, jobs, count);
}

// "file:line" of the comment, or NULL.
static const char *marked_place(const char *path, const char *mark)
{
    const char *found = sh("grep -rnH -m1 '%s' %s | cut -d: -f1,2 | tr -d '\\n'", mark, path).out;
    return *found ? path_name(found) : NULL;
}

static const char *place_of(const struct frame *frame)
{
    return frame && frame->file ? format("%s:%d", path_name(frame->file), frame->line) : "nowhere";
}

static const char *ending_of(struct outcome outcome)
{
    return outcome.status < 0 ? signal_name(test_arena(), -outcome.status) : format("exit %d", outcome.status);
}

static bool is_among_answers(const char *found, const char *answers)
{
    return text_contains(format(" || %s || ", answers), format(" || %s || ", found ? found : "none"));
}

static void places_check(const struct crash_case *crash, const struct report *report)
{
    static const enum role roles[] = {ROLE_THREAD_CREATED, ROLE_THROWN,   ROLE_ALLOCATED,
                                      ROLE_FREED,          ROLE_PRODUCED, ROLE_STORED};
    const char *name = crash->name, *path = crash->job->path;
    const char *culprit =
        text_equal(case_value(crash, "culprit", NULL), "none") ? "nowhere" : marked_place(path, "CULPRIT");
    if (culprit)
        cr_assert_str_eq(place_of(report->culprit), culprit, "%s: the culprit is %s", name, place_of(report->culprit));
    for (size_t i = 0; i < COUNT_OF(roles) && text_contains(crash->header, "ORIGIN"); i++) {
        const char *role = role_vocabulary.words[roles[i]], *wanted = marked_place(path, format("ORIGIN %s", role));
        const struct origin *origin = report_origin(report, roles[i]);
        cr_assert(!wanted || (origin && text_equal(place_of(origin->culprit), wanted)), "%s: wrong origin %s", name,
                  role);
    }
    const char *without = case_value(crash, "without", ""), *innocent = marked_place(path, "INNOCENT");
    FOR_EACH (origin, &report->origins)
        cr_assert(!text_among(role_vocabulary.words[origin->role], without) &&
                      !text_equal(place_of(origin->culprit), innocent),
                  "%s has an origin at %s", name, place_of(origin->culprit));
}

// Nothing is checked if the header lacks the key and there is no fallback.
static void field_check(const struct crash_case *crash, const char *key, const char *fallback, const char *found)
{
    const char *wanted = case_value(crash, key, fallback);
    cr_assert(!wanted || is_among_answers(found, wanted), "%s: the %s is %s", crash->name, key, found);
    cr_assert(!text_ends(wanted, "|| none") || case_value(crash, "unnamed", NULL), "%s: no reason to accept none",
              crash->name);
}

static void fields_check(const struct crash_case *crash, const struct report *report)
{
    struct strings users = {0}, hints = case_values(crash, "hint"), facts = case_values(crash, "fact");
    FOR_EACH (frame, report_frames(report)) {
        cr_assert(!path_is_shim(frame->module), "%s has a frame of ours", crash->name);
        if (frame->user)
            VECTOR_PUSH(test_arena(), &users, frame->function ?: "??");
    }
    field_check(crash, "kind", "(a case needs one)", report_kind_word(report));
    field_check(crash, "expression", "none", report->expression);
    field_check(crash, "exception", NULL, report->exception_type);
    field_check(crash, "text", NULL, report->message);
    field_check(crash, "stack", NULL, strings_join(test_arena(), &users, " < "));
    field_check(crash, "offers", NULL, report->why ? "why" : "nothing");
    if (case_value(crash, "message", NULL))
        assert_says(report->message, case_value(crash, "message", NULL));
    FOR_EACH (fact, &facts)
        cr_assert(report_has_fact_word(report, *fact), "%s lacks the fact %s", crash->name, *fact);
    FOR_EACH (finding, &report->findings)
        cr_assert(!text_among(finding->fact, OUTSIDE_CAUSES) || strings_contain(&facts, finding->fact),
                  "%s has an unmarked finding: %s", crash->name, finding->text);
    FOR_EACH (hint, &hints)
        *hint = text_equal(*hint, "none") ? "" : built_in_hint(*hint);
    const char *given = strings_join(test_arena(), &report->hints, "\n");
    cr_assert(!hints.count || text_equal(given, strings_join(test_arena(), &hints, "\n")), "%s has the hints %s",
              crash->name, given);
    FOR_EACH (finding, &report->findings)
        cr_assert(finding->fact && finding->text && finding->witness, "%s has a finding that is not whole",
                  crash->name);
}

static const char *without_source_lines(const char *text)
{
    struct strings lines = strings_split(test_arena(), text, '\n');
    FOR_EACH (line, &lines)
        if (text_starts(*line + strspn(*line, " 0123456789"), "|"))
            *line = "";
    return strings_join(test_arena(), &lines, "\n");
}

static bool says_any(const char *text, const char *answers)
{
    struct strings choices = strings_split(test_arena(), text_replace(test_arena(), answers, " || ", "\n"), '\n');
    FOR_EACH (choice, &choices)
        if (text_contains(text, *choice))
            return true;
    return false;
}

static void text_check(const struct crash_case *crash, const char *printed)
{
    const char *text = strstr(printed, "faultline: "), *culprit = marked_place(crash->job->path, "CULPRIT");
    cr_assert_not_null(text, "%s: nothing was printed", crash->name);
    struct strings says = case_values(crash, "says"), never = case_values(crash, "never");
    struct strings states = case_values(crash, "states"), lines = strings_split(test_arena(), text, '\n');
    FOR_EACH (words, &says)
        assert_says(text, *words);
    FOR_EACH (words, &states)
        cr_assert(says_any(unwrapped(without_source_lines(text)), *words), "%s does not state %s:\n%s", crash->name,
                  *words, text);
    FOR_EACH (words, &never)
        assert_never_says(text, *words);
    if (text_equal(case_value(crash, "stderr", NULL), "bare"))
        return;
    if (culprit)
        assert_says(lines.items[1], culprit);
    FOR_EACH (line, &lines)
        cr_assert_leq(text_width(*line), COLUMNS_MAX, "%s has a long line: %s", crash->name, *line);
}

static void run_check(const struct crash_case *crash, struct outcome plain, struct shimmed_run run)
{
    const char *name = crash->name, *stream = case_value(crash, "stderr", "");
    if (case_value(crash, "then", NULL))
        field_check(crash, "then", NULL, ending_of(run.outcome));
    else
        cr_assert_eq(run.outcome.status, plain.status, "%s ends in %s", name, ending_of(run.outcome));
    if (!text_equal(case_value(crash, "stdout", NULL), "varies"))
        cr_assert_str_eq(run.outcome.out, plain.out, "%s: standard output changed", name);
    if (text_equal(case_value(crash, "reports", NULL), "any"))
        return;
    size_t wanted = text_equal(stream, "bare") ? 0 : strtoul(case_value(crash, "reports", "0"), NULL, 10);
    cr_assert_eq(run.reports.count, wanted, "%s: %zu reports\n%s", name, run.reports.count, run.outcome.err);
    if (run.report) {
        places_check(crash, run.report);
        fields_check(crash, run.report);
    }
    if (!wanted && !*stream)
        cr_assert_str_eq(run.outcome.err, plain.err, "%s: standard error changed", name);
    else if (!text_equal(stream, "unusable"))
        text_check(crash, run.outcome.err);
}

ParameterizedTest(const struct case_job *job, cases, give_the_marked_answer)
{
    struct crash_case crash = case_open(job);
    const char *allocator = case_value(&crash, "allocator", NULL);
    case_build(&crash);
    struct outcome plain = case_run_plain(&crash);
    field_check(&crash, "ends", "(a case needs one)", ending_of(plain));
    run_check(&crash, plain, case_run(&crash, NULL));
    if (allocator) {
        tool_require(allocator, format("test -z \"$(LD_PRELOAD=%s /bin/true 2>&1)\"", allocator));
        run_check(&crash, plain, case_run(&crash, allocator));
    }
}
