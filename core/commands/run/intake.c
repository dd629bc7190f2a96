#include "core/commands/run/intake.h"

#include "core/base/clock.h"
#include "core/base/signals.h"
#include "core/base/text.h"
#include "core/commands/run/post.h"
#include "core/commands/run/unreported.h"
#include "core/commands/run/watch.h"
#include "core/render/output.h"
#include "core/report/known.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STRAYS_MAX = 100 };
// A command that ends with its crash needs no line before the report.
#define ANNOUNCEMENT_DELAY_SECONDS 0.25

bool intake_open(struct intake *intake)
{
    intake->outer_folder = arena_strdup(intake->arena, getenv(RUN_FOLDER_VARIABLE));
    intake->outer_report_dir = arena_strdup(intake->arena, getenv(RUN_REPORT_DIR_VARIABLE));
    intake->gathering = (struct gathering){.settings = intake->settings, .causes = intake->causes};
    intake->ledger = ledger_create(intake->arena);
    intake->memory_kills = memory_kills_start(intake->arena);
    return run_folder_create(intake->arena, &intake->folder);
}

// No id goes with it: the outer run is told of no death that it could account for.
static void outer_run_tell(const struct intake *intake, const struct report *report)
{
    bool is_unsaved = intake->outer_report_dir && !text_equal(intake->outer_report_dir, intake->settings->report_dir);
    struct wire_notice notice = {
        .type = NOTICE_REPORT, .flags = is_unsaved ? NOTICE_IS_UNSAVED : 0, .pid = -1, .parent = -1};
    if (report->kind != KIND_ERROR)
        post_report(intake->outer_folder, &notice, report);
}

struct cause *intake_add(struct intake *intake, struct report *report, bool is_saved)
{
    struct cause *cause = gather_report(&intake->gathering, report, clock_now_ns());
    if (!cause)
        return NULL;
    bool is_new = cause->count == 1;
    report_drop_clues(report);
    bool is_left_to_why = intake->is_for_why && (is_new || report->kind == KIND_UNREPORTED);
    if (!is_saved && !is_left_to_why)
        intake->has_failed_to_save |= !output_save(intake->settings, report);
    // An error is no cause if the command succeeds after all.
    if (is_new && report->kind != KIND_ERROR)
        VECTOR_PUSH(intake->arena, &intake->fresh_causes, {cause, clock_now_seconds()});
    outer_run_tell(intake, report);
    return cause;
}

static struct death_scene scene_in(struct arena *arena, const struct intake *intake)
{
    return (struct death_scene){arena, intake->settings, intake->command};
}

static void recount_note(struct intake *intake, const struct wire_notice *notice)
{
    struct cause *cause = causes_find(intake->causes, notice->text);
    if (cause && cause->example->process.pid == notice->pid)
        cause->example->count = (int64_t)notice->number;
}

static void core_failure_note(struct intake *intake, const struct wire_notice *notice)
{
    const char *reason = strchr(notice->text, ' ');
    struct cause *cause =
        reason
            ? causes_find(intake->causes, arena_strndup(intake->arena, notice->text, (size_t)(reason - notice->text)))
            : NULL;
    if (cause && !cause->core_failure)
        cause->core_failure = arena_strdup(intake->causes->arena, reason + 1);
}

static void coverage_note(struct coverage *coverage, const struct wire_notice *notice)
{
    bool is_unguarded = notice->code_offset == UINT64_MAX;
    coverage->unguarded_processes += is_unguarded;
    coverage->guarded += notice->number;
    coverage->allocated += is_unguarded ? 0 : notice->code_offset;
}

static void tally_note(struct causes *causes, const struct wire_notice *notice)
{
    causes->assertions += notice->number;
    causes->unreported_exceptions += notice->code_offset;
}

static void notice_take(const struct wire_notice *notice, struct report *report, void *argument)
{
    SCOPED_ARENA(arena);
    struct intake *intake = argument;
    if (!report || report->kind != KIND_ERROR)
        ledger_note(intake->ledger, notice);
    if (intake->watch)
        watch_note(intake->watch, notice);
    if (report)
        intake_add(intake, report, !(notice->flags & NOTICE_IS_UNSAVED));
    else if (notice->type == NOTICE_REPORT || notice->type == NOTICE_LOST)
        intake_add(intake, unreported_loss(scene_in(arena, intake), notice), false);
    else if (notice->type == NOTICE_RECOUNT)
        recount_note(intake, notice);
    else if (notice->type == NOTICE_NO_CORE)
        core_failure_note(intake, notice);
    else if (notice->type == NOTICE_COVERAGE)
        coverage_note(&intake->causes->coverage, notice);
    else if (notice->type == NOTICE_TALLY)
        tally_note(intake->causes, notice);
}

void intake_note(struct intake *intake, const struct wire_notice *notice)
{
    notice_take(notice, NULL, intake);
}

// Returns whether it is a cause.
static bool kill_judge(struct intake *intake, const struct death *death, bool is_command)
{
    SCOPED_ARENA(arena);
    if (memory_kills_claim(&intake->memory_kills, death)) {
        intake_add(intake, unreported_memory_kill(scene_in(arena, intake), death), false);
        if (intake->watch)
            watch_acquit(intake->watch, death->pid);
        return true;
    }
    // An unknown orphan may be a reporter's helper, which dies with its program.
    bool is_stray = death->killer != KILLER_IN_TREE && (death->start || death->parent_name);
    if (is_command)
        intake->commands_killer = death->killer;
    else if (is_stray && intake->strays.count < STRAYS_MAX)
        VECTOR_PUSH(intake->arena, &intake->strays,
                    {death->pid, arena_strdup(intake->arena, death_program(arena, death)), death->killer});
    return false;
}

static void death_judge(const struct death *death, void *argument)
{
    SCOPED_ARENA(arena);
    struct intake *intake = argument;
    int signal = WIFSIGNALED(death->status) ? WTERMSIG(death->status) : 0;
    bool is_command = !death->parent_name && death->pid == intake->command_pid;
    if (intake->settings->disable || (death->start && (death->start->flags & NOTICE_IS_DISABLED)))
        return;
    if (!signal) {
        struct report *report = loader_failure(scene_in(arena, intake), death, intake->arena, &intake->listed_programs);
        if (report)
            intake_add(intake, report, false);
        intake->has_hidden_failure |= !report && intake->is_for_why && death->status && death_may_hide_crash(death);
    } else if (signal_is_crash(signal)) {
        if (!death_is_expected(death, intake->settings))
            intake_add(intake, unreported_crash(scene_in(arena, intake), death), false);
    } else if (signal != SIGKILL || !kill_judge(intake, death, is_command)) {
        intake->is_command_unaccounted |= is_command;
    }
}

void intake_announce(struct intake *intake, struct report *report)
{
    SCOPED_ARENA(arena);
    struct causes alone = {.arena = arena, .root = intake->causes->root};
    struct pollfd output = {.fd = STDERR_FILENO, .events = POLLOUT};
    causes_add(&alone, report, 0);
    const struct cause *cause = alone.list.items[0];
    bool is_known =
        intake->settings->known && known_read(&alone, intake->settings->known, &(struct error){0}) && cause->known;
    if (!is_known && poll(&output, 1, 0) == 1)
        complain("new cause: %s %s: %s", cause_place(&alone, cause), cause_summary(cause), report_test_label(report));
}

static void fresh_causes_announce(struct intake *intake)
{
    size_t kept = 0;
    FOR_EACH (fresh, &intake->fresh_causes) {
        if (clock_now_seconds() - fresh->since >= ANNOUNCEMENT_DELAY_SECONDS)
            intake_announce(intake, fresh->cause->example);
        else
            intake->fresh_causes.items[kept++] = *fresh;
    }
    intake->fresh_causes.count = kept;
}

// What accounts for a death was sent before it, so one more drain has all of that.
static void notices_take(struct intake *intake)
{
    run_folder_drain(&intake->folder, notice_take, intake);
    int64_t before_ns = clock_now_ns() + 1;
    run_folder_drain(&intake->folder, notice_take, intake);
    ledger_settle(intake->ledger, before_ns, death_judge, intake);
}

void intake_poll(struct intake *intake)
{
    notices_take(intake);
    memory_kills_poll(&intake->memory_kills);
    fresh_causes_announce(intake);
}

void intake_close(struct intake *intake)
{
    notices_take(intake);
    notices_take(intake);
}
