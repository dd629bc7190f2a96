// Runs tests/programs/cases, whose README has the format. CASES='why/*' picks some.
#include "core/arch/architecture.h"
#include "core/base/path.h"
#include "core/base/signals.h"
#include "tests/support/harness.h"

#include <criterion/parameterized.h>
#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

SUITE(cases);

struct build {
    const char *name, *compilers, *flags;
    const char *folders; // of the cases that it applies to
};

#define GCC "CC=gcc CXX=g++"
#define CLANG "CC=clang CXX=clang++"

static const struct build builds[] = {
    {"gcc-O0", GCC, "-g -O0", "basic frameworks explain errors values trail mistakes truthful why"},
    {"gcc-O2", GCC, "-g -O2", "hostile healthy unchanged explain values trail mistakes truthful why"},
    {"clang-O2", CLANG, "-g -O2", "basic frameworks unchanged explain errors values trail mistakes truthful why"},
    {"clang-O0", CLANG, "-g -O0", "values truthful"},
    {"gcc-O2-lto", GCC, "-gdwarf-4 -O2 -no-pie -flto", "basic"},
};

// Criterion copies parameters to another process, so they hold no pointers.
struct job {
    char path[PATH_MAX / 4];
    size_t build;
};

ParameterizedTestParameters(cases, give_the_marked_answer)
{
    static struct job jobs[1024];
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/tests/programs/cases/*/*", getenv("ROOT"));
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    size_t count = 0;
    SCOPED_ARENA(arena);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        for (size_t build = 0; build < COUNT_OF(builds) && count < COUNT_OF(jobs); build++) {
            jobs[count].build = build;
            snprintf(jobs[count].path, sizeof jobs->path, "%s", found.gl_pathv[i]);
            const char *folder = path_name(path_folder(arena, found.gl_pathv[i]));
            const char *name = arena_printf(arena, "%s/%s", folder, path_name(found.gl_pathv[i]));
            count +=
                text_among(folder, builds[build].folders) && fnmatch(getenv("CASES") ?: "*", name, FNM_EXTMATCH) == 0;
        }
    }
    globfree(&found);
    return cr_make_param_array(struct job, jobs, count ? count : 1); // with no case found, one empty job fails
}

static struct strings key_values(const char *header, const char *key)
{
    struct strings lines = strings_split(test_arena(), header, '\n'), values = {0};
    FOR_EACH (line, &lines) {
        const char *value = text_after(text_starts(*line, "// ") ? *line + 3 : *line, format("%s: ", key));
        if (value)
            VECTOR_PUSH(test_arena(), &values, value);
    }
    return values;
}

static struct strings header_values(const char *header, const char *key)
{
    struct strings own = key_values(header, format("%s %s", architecture.name, key));
    return own.count ? own : key_values(header, key);
}

static const char *header_value(const char *header, const char *key, const char *fallback)
{
    struct strings values = header_values(header, key);
    return values.count ? values.items[0] : fallback;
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

static void report_check(const char *name, const char *path, const char *header, const struct report *report)
{
    static const enum role roles[] = {ROLE_THREAD_CREATED, ROLE_THROWN,   ROLE_ALLOCATED,
                                      ROLE_FREED,          ROLE_PRODUCED, ROLE_STORED};
    const char *culprit = marked_place(path, "CULPRIT");
    if (culprit)
        cr_assert_str_eq(place_of(report->culprit), culprit, "%s: the culprit is %s", name, place_of(report->culprit));
    for (size_t i = 0; i < COUNT_OF(roles) && text_contains(header, "ORIGIN"); i++) {
        const char *role = role_vocabulary.words[roles[i]], *wanted = marked_place(path, format("ORIGIN %s", role));
        const struct origin *origin = report_origin(report, roles[i]);
        cr_assert(!wanted || (origin && text_equal(place_of(origin->culprit), wanted)), "%s: wrong origin %s", name,
                  role);
    }
    const char *hint = header_value(header, "hint", NULL);
    cr_assert(!hint || strings_contain(&report->hints, built_in_hint(hint)), "%s lacks its hint", name);
    const char *without = header_value(header, "without", NULL), *innocent = marked_place(path, "INNOCENT");
    FOR_EACH (origin, &report->origins)
        cr_assert(!text_among(role_vocabulary.words[origin->role], without ? without : "") &&
                      !text_equal(place_of(origin->culprit), innocent),
                  "%s has an origin at %s", name, place_of(origin->culprit));
    const char *kind = header_value(header, "kind", NULL), *expression = header_value(header, "expression", "none");
    cr_assert_not_null(kind, "%s: its header gives no kind; it is %s", name, report_kind_word(report));
    cr_assert(is_among_answers(report_kind_word(report), kind), "%s: the kind is %s", name, report_kind_word(report));
    cr_assert(is_among_answers(report->expression, expression), "%s: the expression is %s", name, report->expression);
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

static void text_check(const char *name, const char *path, const char *header, const char *printed)
{
    const char *text = strstr(printed, "faultline: "), *culprit = marked_place(path, "CULPRIT");
    cr_assert_not_null(text, "%s: nothing was printed", name);
    struct strings says = header_values(header, "says"), never = header_values(header, "never");
    FOR_EACH (words, &says)
        assert_says(text, *words);
    struct strings states = header_values(header, "states");
    FOR_EACH (words, &states)
        cr_assert(says_any(without_source_lines(text), *words), "%s does not state %s:\n%s", name, *words, text);
    FOR_EACH (words, &never)
        assert_never_says(text, *words);
    if (culprit && !text_equal(header_value(header, "stderr", NULL), "bare"))
        assert_says(strings_split(test_arena(), text, '\n').items[1], culprit);
}

static void version_require(const char *wanted)
{
    const char *present = text_starts(wanted, "gcc") ? "gcc $(gcc -dumpversion)" : "$(getconf GNU_LIBC_VERSION)";
    if (wanted)
        tool_require(wanted, format("printf '%%s\\n' '%s' \"%s\" | sort -VC", wanted, present));
}

ParameterizedTest(const struct job *job, cases, give_the_marked_answer)
{
    const struct build *build = &builds[job->build];
    const char *name = format("%s [%s]", path_name(job->path), build->name);
    bool is_file = text_ends(job->path, ".c") || text_ends(job->path, ".cpp");
    const char *header = read_file(is_file ? job->path : format("%s/case", job->path));
    struct strings skipped = header_values(header, "skip");
    FOR_EACH (part, &skipped)
        if (text_contains(build->name, *part))
            cr_skip_test("%s: the compiler leaves no evidence", name);
    if (!text_contains(build->name, header_value(header, "builds", build->name)))
        cr_skip_test("%s: it is for another build", name);
    const char *processor = header_value(header, "processor", architecture.name);
    if (!text_starts(processor, architecture.name))
        cr_skip_test("%s: it is only for %s", name, processor);
    version_require(header_value(header, "needs", NULL));
    const char *compile = format("%s $CFLAGS %s -o app -pthread %s", text_ends(job->path, ".cpp") ? "$CXX" : "$CC",
                                 path_name(job->path), header_value(header, "flags", ""));
    must("cp -r %s%s . && export %s CFLAGS='%s' && %s", job->path, is_file ? "" : "/.", build->compilers, build->flags,
         header_value(header, "build", compile));

    const char *command = format("%s %s", header_value(header, "env", ""), header_value(header, "run", "./app"));
    const char *library = header_value(header, "preload", NULL), *stream = header_value(header, "stderr", "");
    // A program that gives up root cannot start a reporter that lies in a private folder, as the checkout may.
    if (text_contains(header, "setuid(")) {
        must("cp -r $BUILD/bin $BUILD/lib . && chmod -R a+rX .");
        setenv("SHIM", path_real(test_arena(), "lib/libfaultline.so"), 1);
    }
    const char *subcommand = header_value(header, "command", NULL);
    if (text_equal(subcommand, "why"))
        watchpoints_require();
    struct outcome plain = sh("exec env %s", command);
    if (subcommand)
        command = format("LD_PRELOAD= faultline %s -- %s", subcommand, command);
    struct shimmed_run run =
        library ? shimmed("LD_PRELOAD=$SHIM:$BUILD/lib/%s %s", library, command) : shimmed("%s", command);
    cr_assert_str_eq(ending_of(plain), header_value(header, "ends", ""), "%s ends in %s by itself", name,
                     ending_of(plain));
    cr_assert_eq(run.outcome.status, plain.status, "%s ends in %s", name, ending_of(run.outcome));
    if (!text_equal(header_value(header, "stdout", NULL), "varies"))
        cr_assert_str_eq(run.outcome.out, plain.out, "%s: standard output changed", name);
    if (text_equal(header_value(header, "reports", NULL), "any"))
        return;
    size_t wanted = text_equal(stream, "bare") ? 0 : strtoul(header_value(header, "reports", "0"), NULL, 10);
    cr_assert_eq(run.reports.count, wanted, "%s: %zu reports\n%s", name, run.reports.count, run.outcome.err);
    if (run.report)
        report_check(name, job->path, header, run.report);
    if (!wanted && !*stream)
        cr_assert_str_eq(run.outcome.err, plain.err, "%s: standard error changed", name);
    else if (!text_equal(stream, "unusable"))
        text_check(name, job->path, header, run.outcome.err);
}
