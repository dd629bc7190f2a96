#include "tests/e2e/crashes/case.h"

#include "core/arch/architecture.h"
#include "core/base/path.h"

#include <fnmatch.h>
#include <glob.h>
#include <stdio.h>

struct build {
    const char *name, *compilers, *flags;
    const char *folders; // of the cases that it applies to
};

#define GCC "CC=gcc CXX=g++"
#define CLANG "CC=clang CXX=clang++"

static const struct build builds[] = {
    {"gcc-O0", GCC, "-g -O0",
     "basic frameworks explain faults exceptions hints history errors values trail mistakes truthful why memory "
     "optimised surroundings races"},
    {"gcc-O2", GCC, "-g -O2", "hostile healthy unchanged explain values trail mistakes truthful why memory optimised"},
    {"clang-O2", CLANG, "-g -O2",
     "basic frameworks unchanged explain exceptions errors values trail mistakes truthful why memory optimised "
     "surroundings"},
    {"clang-O0", CLANG, "-g -O0", "faults values truthful"},
    {"gcc-O2-lto", GCC, "-gdwarf-4 -O2 -no-pie -flto", "basic"},
};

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

struct strings case_values(const struct crash_case *crash, const char *key)
{
    const char *const scopes[] = {architecture.name, builds[crash->job->build].name};
    for (size_t i = 0; i < COUNT_OF(scopes); i++) {
        struct strings own = key_values(crash->header, format("%s %s", scopes[i], key));
        if (own.count)
            return own;
    }
    return key_values(crash->header, key);
}

const char *case_value(const struct crash_case *crash, const char *key, const char *fallback)
{
    struct strings values = case_values(crash, key);
    return values.count ? values.items[0] : fallback;
}

static struct crash_case case_read(const struct case_job *job)
{
    bool is_file = text_ends(job->path, ".c") || text_ends(job->path, ".cpp");
    return (struct crash_case){job, format("%s [%s]", path_name(job->path), builds[job->build].name),
                               read_file(is_file ? job->path : format("%s/case", job->path)), is_file};
}

static bool job_applies(const struct case_job *job)
{
    const struct build *build = &builds[job->build];
    const char *folder = path_name(path_folder(test_arena(), job->path));
    if (!text_among(folder, build->folders) ||
        fnmatch(getenv("CASES") ?: "*", format("%s/%s", folder, path_name(job->path)), FNM_EXTMATCH) != 0)
        return false;
    struct crash_case crash = case_read(job);
    struct strings skipped = case_values(&crash, "skip");
    FOR_EACH (part, &skipped)
        if (text_contains(build->name, *part))
            return false;
    return text_contains(build->name, case_value(&crash, "builds", build->name)) &&
           text_starts(case_value(&crash, "processor", architecture.name), architecture.name);
}

struct case_job *case_jobs(bool (*is_wanted)(const struct case_job *), size_t *count)
{
    struct VECTOR_OF(struct case_job) jobs = {0};
    glob_t found = {0};
    glob(format("%s/tests/programs/cases/*/*", getenv("ROOT")), 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        for (struct case_job job = {0}; job.build < COUNT_OF(builds); job.build++) {
            snprintf(job.path, sizeof job.path, "%s", found.gl_pathv[i]);
            if (job_applies(&job) && (!is_wanted || is_wanted(&job)))
                VECTOR_PUSH(test_arena(), &jobs, job);
        }
    }
    globfree(&found);
    if (!jobs.count && !is_wanted)
        VECTOR_PUSH(test_arena(), &jobs, {0});
    *count = jobs.count;
    return jobs.items;
}

struct crash_case case_open(const struct case_job *job)
{
    struct crash_case crash = case_read(job);
    const char *wanted = case_value(&crash, "needs", NULL);
    const char *present = text_starts(wanted, "gcc") ? "gcc $(gcc -dumpversion)" : "$(getconf GNU_LIBC_VERSION)";
    if (wanted)
        machine_require(wanted, format("printf '%%s\\n' '%s' \"%s\" | sort -VC", wanted, present));
    if (text_equal(case_value(&crash, "command", NULL), "why") || case_value(&crash, "offers", NULL))
        watchpoints_require();
    must("cp -r %s%s .", job->path, crash.is_file ? "" : "/.");
    // A program that gives up root cannot start a reporter that lies in a private folder, as the checkout may.
    if (text_contains(crash.header, "setuid(")) {
        must("cp -r $BUILD/bin $BUILD/lib . && chmod -R a+rX .");
        setenv("SHIM", path_real(test_arena(), "lib/libfaultline.so"), 1);
    }
    return crash;
}

void case_build(const struct crash_case *crash)
{
    const char *path = crash->job->path;
    const struct build *build = &builds[crash->job->build];
    const char *compile = format("%s $CFLAGS %s -o app -pthread %s", text_ends(path, ".cpp") ? "$CXX" : "$CC",
                                 path_name(path), case_value(crash, "flags", ""));
    must("export %s CFLAGS='%s' && %s", build->compilers, build->flags, case_value(crash, "build", compile));
}

static const char *case_command(const struct crash_case *crash)
{
    return format("%s %s", case_value(crash, "env", ""), case_value(crash, "run", "./app"));
}

struct outcome case_run_plain(const struct crash_case *crash)
{
    return sh("exec env %s", case_command(crash));
}

struct shimmed_run case_run(const struct crash_case *crash, const char *allocator)
{
    const char *library = case_value(crash, "preload", NULL), *subcommand = case_value(crash, "command", NULL);
    if (subcommand)
        return shimmed("LD_PRELOAD= faultline %s -- %s", subcommand, case_command(crash));
    if (library)
        return shimmed("LD_PRELOAD=$SHIM:$BUILD/lib/%s:%s %s", library, allocator ?: "", case_command(crash));
    return shimmed("%s", case_command(crash));
}
