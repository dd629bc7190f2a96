#include "core/attribute/ownership.h"
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/base/worker.h"
#include "core/commands/doctor/checkup.h"
#include "core/commands/loader/loader.h"
#include "core/debuginfo/program.h"
#include "core/debuginfo/sources.h"
#include "core/diagnose/diagnose.h"
#include "core/inspect/inspection.h"
#include "core/source/file.h"

#include <stdlib.h>
#include <string.h>

enum { OLDEST_GLIBC = 28 };

const char *checkup_locate(struct arena *arena, const char *name, struct error *error)
{
    const char *found = program_find(arena, name);
    if (!found && file_exists(name))
        found = name;
    const char *path = found ? path_real(arena, found) : NULL;
    if (!path)
        error_set(error, "%s: no such program", name);
    else if (!program_interpreter(arena, path) && !program_is_loadable(arena, path))
        error_set(error, "%s: is neither a whole ELF program nor a script", name);
    else
        return path;
    return NULL;
}

static void sources_check(struct checkup *checkup, const struct module *module, const struct strings *files)
{
    struct arena *arena = checkup->arena;
    size_t own = 0;
    struct strings missing = {0};
    FOR_EACH (named, files) {
        const char *file = source_locate(checkup->settings, arena, *named, module->path);
        const struct rule *rule = rules_decide(checkup->settings, &(struct code_identity){.file = file}, NULL);
        if (rule && !rule->user)
            continue;
        own++;
        if (!file_exists(file))
            VECTOR_PUSH(arena, &missing, file);
    }
    if (missing.count)
        checkup_find(checkup, BROKEN, "%zu of %s not found, such as %s; map its folder under [paths]", missing.count,
                     text_count(arena, own, "source file"), missing.items[0]);
    else if (own)
        checkup_find(checkup, FINE, "%s found", text_count(arena, own, "source file"));
}

static void debug_info_check(struct checkup *checkup, const char *path)
{
    struct arena *arena = checkup->arena;
    struct module *module =
        module_open(arena, path, file_open(path, &(struct error){0}), NULL, debug_search_from(checkup->settings));
    struct source_survey survey = module_survey_sources(module);
    if (!survey.is_readable) {
        checkup_find(
            checkup, BROKEN, "%s",
            module->problem
                ? module->problem
                : "no debug info: reports will have no lines; build with -g and do not strip, or set debug-dir");
        return;
    }
    checkup_find(checkup, FINE, "debug info is readable%s", module->debug_elf ? ", from a separate file" : "");
    if (survey.missing_split_units)
        checkup_find(
            checkup, BROKEN,
            "%s missing, so inlined calls and values are too; older libdw reads no .dwp, so keep the .dwo files",
            text_count(arena, survey.missing_split_units, ".dwo file"));
    sources_check(checkup, module, &survey.files);
}

// In a worker. The request is the path. The reply is a byte for whether anything needs mending, then the findings.
static void debug_info_job(const struct buffer *request, struct buffer *reply, void *settings)
{
    struct checkup checkup = {reply->arena, settings, buffer_in(reply->arena), false};
    if (!worker_step_begin(request->text))
        return;
    debug_info_check(&checkup, request->text);
    worker_step_end();
    buffer_printf(reply, "%c%s", (char)checkup.needs_mending, checkup.findings.text);
}

static void debug_info_check_isolated(struct checkup *checkup, const char *path)
{
    SCOPED_ARENA(arena);
    struct buffer reply = buffer_in(arena);
    struct worker *worker = worker_create(arena, debug_info_job, (void *)checkup->settings);
    if (!worker_ask(worker, path, strlen(path), checkup->settings->deadline, &reply) || !reply.length) {
        checkup_find(checkup, BROKEN, "its debug info is damaged, or takes longer than the deadline to read");
        return;
    }
    checkup->needs_mending |= reply.text[0] != 0;
    buffer_add(&checkup->findings, reply.text + 1);
}

static void libraries_check(struct checkup *checkup, const char *path)
{
    struct arena *arena = checkup->arena;
    if (!program_trusted_loader(arena, path)) {
        checkup_find(checkup, LIMITED,
                     "its libraries were not checked, since it has a loader or an auditor of its own");
        return;
    }
    struct report *report = report_create(arena);
    report->seen.loader =
        loader_examine(arena, (struct listing_request){path, getenv("LD_LIBRARY_PATH"),
                                                       checkup->settings->start_directory, .binds_symbols = true});
    if (!report->seen.loader.where) {
        checkup_find(checkup, FINE, "the loader finds its libraries, with all that it needs of them");
        return;
    }
    diagnose(report);
    checkup_find(checkup, BROKEN, "%s. %s", report->summary, strings_join(arena, &report->details, " "));
}

void checkup_program(struct checkup *checkup, const char *path)
{
    struct arena *arena = checkup->arena;
    const char *interpreter = program_interpreter(arena, path), *program = interpreter ? interpreter : path;
    struct obstacle obstacle = program_obstacle(arena, program);
    if (obstacle.why)
        checkup_find(checkup, BROKEN, "%s gets no reports: %s; %s", program, obstacle.why, obstacle.remedy);
    if (interpreter)
        checkup_find(checkup, LIMITED, "%s is a script for %s; ask about the programs that it starts", path,
                     interpreter);
    if (interpreter || obstacle.why)
        return;
    int glibc = program_glibc_version(arena, path);
    if (glibc && glibc < OLDEST_GLIBC)
        checkup_find(checkup, BROKEN, "%s uses glibc 2.%d, and the shim is made for 2.%d and later", path, glibc,
                     OLDEST_GLIBC);
    else
        checkup_find(checkup, FINE, "%s can load the shim", path);
    libraries_check(checkup, path);
    debug_info_check_isolated(checkup, path);
}
