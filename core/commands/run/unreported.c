#include "core/commands/run/unreported.h"

#include "core/attribute/attribute.h"
#include "core/base/path.h"
#include "core/base/signals.h"
#include "core/base/text.h"
#include "core/commands/loader/loader.h"
#include "core/debuginfo/program.h"
#include "core/diagnose/diagnose.h"
#include "core/inspect/inspection.h"
#include "core/privacy/mask.h"
#include "core/report/rerun.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void secrets_mask(struct report *report, const struct settings *settings)
{
    struct secrets secrets = {report->arena, .words = &settings->secrets};
    struct strings entries = {0};
    for (char **entry = environ; *entry; entry++)
        VECTOR_PUSH(report->arena, &entries, *entry);
    secrets_add_from_environment(&secrets, &entries);
    report_mask(report, &secrets);
}

// The whole command, since only that sets the scene for the program.
static const char *why_line(struct death_scene scene)
{
    struct report *carrier = report_create(scene.arena);
    struct strings command = {0};
    for (char **word = scene.command; *word; word++)
        VECTOR_PUSH(scene.arena, &command, *word);
    carrier->process.argv = command;
    secrets_mask(carrier, scene.settings);
    return why_command(scene.arena, &command, !carrier->process.argv_masked && scene.settings->values);
}

static struct report *report_start(struct death_scene scene, int signal)
{
    struct report *report = report_create(scene.arena);
    report_stamp(report);
    report->seen.death.where = SEEN_LIVE;
    if (signal) {
        report->signal = ARENA_NEW(scene.arena, struct report_signal);
        report->signal->name = report->seen.death.signal = signal_name(scene.arena, signal);
    }
    return report;
}

static struct report *report_finish(struct death_scene scene, struct report *report)
{
    diagnose(report);
    diagnose_hints(report, scene.settings);
    report->why = report->kind == KIND_UNREPORTED ? why_line(scene) : NULL;
    analyze_labels(report, scene.settings);
    analyze_fingerprint(report);
    secrets_mask(report, scene.settings);
    return report;
}

const char *death_program(struct arena *arena, const struct death *death)
{
    if (death->start && *death->start->text)
        return path_name(death->start->text);
    return death->parent_name ? arena_printf(arena, "a child of %s", path_name(death->parent_name)) : "an orphan";
}

static void process_describe(struct report *report, const struct death *death)
{
    const struct start *start = death->start;
    report->process.pid = death->pid;
    report->process.executable =
        start && *start->text ? path_normalise(report->arena, start->text) : death_program(report->arena, death);
    for (size_t at = start ? strlen(start->text) + 1 : 0; start && at < start->size; at += strlen(start->text + at) + 1)
        VECTOR_PUSH(report->arena, &report->process.argv, arena_strdup(report->arena, start->text + at));
}

// NULL if the shim was in it, as far as is known.
static const char *absence_reason(struct arena *arena, const struct start *start)
{
    if (!start)
        return NULL;
    if (text_starts(path_name(start->text), "valgrind"))
        return "it ran a program under valgrind, which prints its own report";
    const char *interpreter = program_interpreter(arena, start->text);
    const char *obstacle = program_obstacle(arena, interpreter ? interpreter : start->text).why;
    if (obstacle)
        return interpreter ? arena_printf(arena, "it is run by %s, and %s", interpreter, obstacle) : obstacle;
    if (start->flags & NOTICE_LACKS_SHIM_FILE)
        return "it was started under another root, which lacks the shim";
    return start->flags & NOTICE_LACKS_PRELOAD ? "it was started without the shim in LD_PRELOAD" : NULL;
}

bool death_may_hide_crash(const struct death *death)
{
    SCOPED_ARENA(arena);
    return death->start && (absence_reason(arena, death->start) || program_is_go(arena, death->start->text));
}

bool death_is_expected(const struct death *death, const struct settings *settings)
{
    SCOPED_ARENA(arena);
    if (!text_starts(death->reaper_module, "/"))
        return false;
    struct report *report = report_create(arena);
    struct frames *frames = &report_thread(report)->frames;
    VECTOR_PUSH(arena, frames, {.module = death->reaper_module, .offset = death->reaper_offset});
    symbolizer_resolve(symbolizer_from(arena, settings), report, line_policy_from(settings));
    FOR_EACH (frame, report_frames(report))
        if (text_starts(frame->function, "testing::internal::ForkingDeathTest::Wait"))
            return true;
    return false;
}

struct report *unreported_crash(struct death_scene scene, const struct death *death)
{
    struct report *report = report_start(scene, WTERMSIG(death->status));
    process_describe(report, death);
    report->seen.death.obstacle = absence_reason(scene.arena, death->start);
    report->seen.death.was_started_unseen = !death->start;
    return report_finish(scene, report);
}

struct report *unreported_loss(struct death_scene scene, const struct wire_notice *notice)
{
    struct report *report = report_start(scene, notice->status);
    report->process.pid = notice->pid;
    report->process.executable = notice->type == NOTICE_LOST ? arena_strdup(scene.arena, notice->text) : "a program";
    report->seen.death.is_report_lost = notice->type == NOTICE_LOST || report->signal;
    report->seen.death.is_report_damaged = !report->seen.death.is_report_lost;
    return report_finish(scene, report);
}

struct report *unreported_memory_kill(struct death_scene scene, const struct death *death)
{
    struct report *report = report_start(scene, SIGKILL);
    process_describe(report, death);
    report->seen.death.peak_mib = KNOWN((death->peak_kib + 1023) / 1024);
    report->seen.death.is_peak_a_bound = death->flags & NOTICE_PEAK_IS_BOUND;
    return report_finish(scene, report);
}

// The notice has no room for a long one. The command's own is ours, unless it has run another program since.
static bool library_path_find(struct death_scene scene, const struct death *death, struct listing_request *request)
{
    const struct start *start = death->start;
    request->library_path = start->library_path;
    request->folder = start->folder ? start->folder : scene.settings->start_directory;
    if (!(start->flags & NOTICE_LIBRARY_PATH_IS_CUT))
        return true;
    request->library_path = getenv("LD_LIBRARY_PATH");
    return request->library_path && start->parent == getpid() &&
           text_equal(path_name(start->text), path_name(scene.command[0]));
}

struct report *loader_failure(struct death_scene scene, const struct death *death, struct arena *arena,
                              struct strings *sound)
{
    enum { PROGRAMS_MAX = 64 };
    int status = WEXITSTATUS(death->status);
    // A symbol that is missing does no harm until it is called. Only the shim can tell that the program ended
    // otherwise.
    bool has_shim = death->start && !(death->start->flags & (NOTICE_LACKS_PRELOAD | NOTICE_IS_DISABLED));
    struct listing_request request = {.binds_symbols = status == LOADER_STATUS && has_shim};
    if ((status != LOADER_STATUS && status != LOADER_VERSION_STATUS) || !death->start || sound->count == PROGRAMS_MAX ||
        death->start->has_exited_itself || (death->start->flags & NOTICE_LACKS_SHIM_FILE) ||
        !library_path_find(scene, death, &request))
        return NULL;
    const char *key = arena_printf(scene.arena, "%d %s %s", status, death->start->text,
                                   request.library_path ? request.library_path : "");
    if (strings_contain(sound, key))
        return NULL;
    const char *interpreter = program_interpreter(scene.arena, death->start->text);
    request.program = interpreter ? interpreter : death->start->text;
    struct seen_loader seen = program_obstacle(scene.arena, request.program).why ? (struct seen_loader){0}
                                                                                 : loader_examine(scene.arena, request);
    if (!seen.where || (seen.failure == LOADER_LACKS_VERSION) != (status == LOADER_VERSION_STATUS)) {
        VECTOR_PUSH(arena, sound, arena_strdup(arena, key));
        return NULL;
    }
    struct report *report = report_create(scene.arena);
    report_stamp(report);
    report->seen.loader = seen;
    process_describe(report, death);
    return report_finish(scene, report);
}
