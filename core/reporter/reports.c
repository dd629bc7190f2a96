// Crashes, errors and sanitizer findings: makes the report.
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/base/worker.h"
#include "core/commands/run/run_folder.h"
#include "core/logparse/log.h"
#include "core/observe/error.h"
#include "core/observe/fault/leaving_handler.h"
#include "core/observe/identity.h"
#include "core/observe/threads.h"
#include "core/render/text.h"
#include "core/report/causes.h"
#include "core/report/store.h"
#include "core/reporter/delivery.h"
#include "core/runtime/glibc/environment.h"
#include "core/runtime/runtime.h"
#include "core/runtime/shim/records.h"
#include "core/symbolize/symbolizer.h"
#include "preload/wire/exceptions.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FINDING_MAX = 1 << 20, KNOWN_CAUSES_MAX = 1024, RECEIPT_MAX = 3 * PATH_MAX };

// For a later recount, in three lines that may be empty: where it was printed about, its file, and its fingerprint if
// `run` has it.
static const char *receipt_text(const struct report *report, struct delivery delivery)
{
    struct arena *arena = report->arena;
    const char *place = report->culprit ? frame_place(arena, report->culprit, report->process.start_directory)
                                        : report_program_name(report);
    return arena_printf(arena, "%s\n%s\n%s", delivery.is_printed ? text_printable(arena, place) : "",
                        delivery.file ? delivery.file : "", delivery.is_with_run ? report->fingerprint : "");
}

// Two errors at one line are still two if their tags name different places.
static uint64_t error_identity(const struct report *report)
{
    uint64_t identity = hash_text(HASH_START, report->fingerprint);
    FOR_EACH (origin, &report->origins)
        if (origin->role == ROLE_DEFINED && origin->culprit)
            identity = hash_text(identity, frame_place(report->arena, origin->culprit, NULL));
    return identity;
}

static void error_answer(const struct conversation *conversation, int flags, uint64_t identity, const char *receipt)
{
    shim_tell(conversation->socket, WIRE_ANSWER, 0,
              arena_printf(conversation->arena, "%d\n%" PRIx64 "\n%s", flags, identity, receipt));
}

// `run` lists each test that an exception has failed, so it gets the repeats of those too.
static void error_deliver(const struct conversation *conversation, struct report *report,
                          const struct wire_error *error)
{
    uint64_t identity = error_identity(report), cap = (uint64_t)conversation->inspection.settings->max_errors;
    bool is_known = false;
    for (uint64_t i = 0; i < error->known_cause_count && i < KNOWN_CAUSES_MAX; i++)
        is_known |= target_word(conversation->inspection.target, error->known_causes + i * WORD_SIZE) == identity;
    bool is_new = !is_known && error->known_cause_count < cap;
    bool is_listed_repeat = is_known && report->seen.error.sort == ERROR_IN_TEST && getenv(RUN_FOLDER_VARIABLE);
    int flags = frame_is_script(report->culprit) || error->fate ? WIRE_STACK_IS_SHARED : 0;
    if (error->fate && report->expected) {
        error_answer(conversation, flags | WIRE_IS_NO_ERROR, 0, "");
        return;
    }
    flags |= error->known_cause_count + is_new >= cap ? WIRE_ERRORS_ARE_CAPPED : 0;
    flags |= !is_known && !is_new ? WIRE_IS_PAST_CAP : 0;
    flags |= is_listed_repeat ? WIRE_IS_DELIVERED : 0;
    if (is_new && (flags & WIRE_ERRORS_ARE_CAPPED))
        report_note(report, "This process has reached max-errors, so its errors at other places are not reported.");
    error_answer(conversation, flags, identity,
                 is_new || is_listed_repeat ? receipt_text(report, report_deliver(conversation, report)) : "");
}

// With abort_on_error, a sanitizer ends the program over a finding that has had its report.
static bool is_sanitizers_abort(struct target *target, const struct report *report)
{
    const struct frames *frames = report_frames(report);
    const struct frame *abort = frames_find(frames, frames->count, "abort");
    struct wire_process process = records_process(target);
    if (!process.sanitizer_findings)
        return false;
    if (process.sanitizer_is_ending == 1)
        return true;
    if (!abort || abort == frames->items + frames->count - 1)
        return false;
    return frames_find(frames, frames->count, "__sanitizer::Abort") || text_contains(abort[1].module, "san.so");
}

static void sanitizer_keep(struct report *found, bool includes_line, void *slot)
{
    (void)includes_line;
    if (!*(struct report **)slot)
        *(struct report **)slot = found;
}

// The sanitizer's text goes through the parser for logs, so both give the same report.
static bool sanitizer_report(struct conversation *conversation, struct examination *examination)
{
    const struct settings *settings = conversation->inspection.settings;
    struct arena *arena = conversation->arena;
    const char *text = target_string(examination->target, arena, conversation->event.subject, FINDING_MAX);
    struct report *report = NULL, *live = examination->report;
    struct log_parser *parser = log_parser_create(arena, true, sanitizer_keep, &report);
    struct strings lines = strings_split(arena, text ? text : "", '\n');
    FOR_EACH (line, &lines)
        log_parser_feed(parser, *line, strlen(*line));
    log_parser_flush(parser);
    if (!report)
        return true;
    live->seen.announcement = report->seen.announcement;
    examine_process(examination);
    examine_first_thread(examination);
    examine_test(examination);
    examine_modules(examination);
    report->time = live->time;
    report->host = live->host;
    report->modules = live->modules;
    report->process = live->process;
    report->test = live->test;
    report->expected = live->expected;
    // UBSan prints one place and no stack, but is still running on the stack in question.
    if (report->tool == TOOL_UBSAN && report_frames(report)->count <= 1 && report_frames(live)->count > 1)
        report->threads = live->threads;
    symbolizer_resolve(symbolizer_from(arena, settings), report, line_policy_from(settings));
    struct strings environment = examination->target->first_environment;
    FOR_EACH (entry, glibc_environment(examination))
        VECTOR_PUSH(arena, &environment, *entry);
    passes_analyze(report, settings, &environment);
    worker_commit();
    report_deliver(conversation, report);
    return true;
}

bool serve_report(struct conversation *conversation)
{
    const struct wire_event *event = &conversation->event;
    struct report *report = report_create(conversation->arena);
    struct examination examination = examination_start(&conversation->inspection, report);
    examination.is_for_why = getenv(RUN_WHY_VARIABLE) && getenv(RUN_FOLDER_VARIABLE);
    if (examination.is_for_why)
        examination.located_word = run_folder_word_read(getenv(RUN_FOLDER_VARIABLE), examination.target->pid);
    struct wire_error error = {0};
    struct dump_request dump = {&examination, .signal = examination.target->signal};
    if (!examination.target->mappings.count) // without /proc, the shim's bare lines say more than we can
        return false;
    report->hides_source = event->flags & WIRE_SECURE;
    if (event->type == WIRE_EVENT_ERROR) {
        if (!target_read(examination.target, event->subject, &error, sizeof error))
            return false;
        error_describe(&examination, error);
    }
    if (event->type == WIRE_EVENT_SANITIZER)
        return sanitizer_report(conversation, &examination);
    if (event->type == WIRE_EVENT_HANDLER_EXIT || event->type == WIRE_EVENT_HANDLER_JUMP) {
        struct leaving leaving = {.is_jump = event->type == WIRE_EVENT_HANDLER_JUMP, .status = (int)event->number};
        enum handler_verdict verdict = leaving_handler_judge(&examination, leaving);
        if (verdict != HANDLER_IS_INNOCENT)
            shim_post(conversation->socket, WIRE_ANSWER, 0, WIRE_IS_CRASH);
        if (verdict != HANDLER_GIVES_UP)
            return true;
    }
    if (event->type != WIRE_EVENT_ERROR && !examination.target->signal.si_signo) // the record is damaged
        return false;
    struct wire_process process = records_process(examination.target);
    uint64_t child_signals = process.child_signals_pid == event->pid ? process.child_signals : 0;
    if (getenv(RUN_FOLDER_VARIABLE)) // only then are they kept
        report->seen.children = (struct seen_children){SEEN_LIVE, child_signals};
    passes_find_culprit(&examination);
    if (report->seen.error.sort == ERROR_NONE) {
        worker_commit();
        error_answer(conversation, WIRE_IS_NO_ERROR | (error.fate >= WIRE_CAUGHT_BY_MAIN ? WIRE_STACK_IS_SHARED : 0), 0,
                     "");
        return true;
    }
    if (event->type == WIRE_EVENT_CRASH && is_sanitizers_abort(examination.target, report))
        return true;
    if (event->type == WIRE_EVENT_CRASH)
        shim_post(conversation->socket, WIRE_DRAFT, 0, report_text(conversation, report));
    passes_complete(&examination);
    worker_commit();
    if (event->type == WIRE_EVENT_ERROR) {
        error_deliver(conversation, report, &error);
        return true;
    }
    if (event->type == WIRE_EVENT_CRASH && !(event->flags & WIRE_IS_RETRY))
        shim_post(conversation->socket, WIRE_WATCH, 0, NULL);
    struct delivery delivery = report_deliver(conversation, report);
    if (examination.settings->save_core && dump_is_wanted(report))
        core_deliver(conversation, dump, delivery);
    return true;
}

bool serve_recount(struct conversation *conversation)
{
    struct arena *arena = conversation->arena;
    const char *receipt =
        target_string(conversation->inspection.target, arena, conversation->event.subject, RECEIPT_MAX);
    struct strings lines = strings_split(arena, receipt ? receipt : "", '\n');
    int64_t count = (int64_t)(conversation->event.number % (1ULL << 48));
    worker_commit();
    if (!conversation->event.subject)
        shim_tell(conversation->socket, WIRE_PRINT, 0,
                  arena_printf(arena, "faultline: %s\n", unreported_exceptions_text(arena, (uint64_t)count)));
    if (lines.count > 1 && *lines.items[1])
        store_recount(lines.items[1], count);
    if (lines.count > 2 && *lines.items[2]) {
        struct wire_notice notice = notice_of(conversation, NOTICE_RECOUNT);
        notice.number = (uint64_t)count;
        snprintf(notice.text, sizeof notice.text, "%s", lines.items[2]);
        post_notice(getenv(RUN_FOLDER_VARIABLE), &notice);
    }
    if (*lines.items[0])
        shim_tell(conversation->socket, WIRE_PRINT, 0,
                  arena_printf(arena, "faultline: the error at %s happened %s\n", text_printable(arena, lines.items[0]),
                               text_count(arena, (uint64_t)count, "time")));
    return true;
}
