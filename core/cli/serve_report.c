// Crashes, errors and sanitizer findings: makes the report, and gets it to someone.
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/cli/commands.h"
#include "core/cli/serve.h"
#include "core/render/text.h"
#include "core/report/store.h"
#include "preload/wire/records.h"

#include <limits.h>
#include <stdlib.h>

enum { MESSAGE_MAX = 16 << 10, RUN_FOLDER_CAP = 1000, RECEIPT_MAX = 3 * PATH_MAX };

static const char *report_text(const struct conversation *conversation, const struct report *report)
{
    const struct settings *settings = conversation->inspection.settings;
    struct buffer text = buffer_in(conversation->arena);
    render_text(report,
                (struct text_style){settings_want_color(settings, conversation->event.flags & WIRE_TERMINAL),
                                    settings->frames == FRAMES_ALL},
                &text);
    return text.text;
}

static bool error_read(struct target *target, uint64_t address, struct report *report)
{
    struct wire_error error;
    if (!target_read(target, address, &error, sizeof error))
        return false;
    struct evidence *evidence = &report->evidence;
    const char *function = target_string(target, report->arena, error.function, WIRE_NAME_MAX);
    evidence->event = EVENT_ERROR;
    evidence->error_function = function ? function : "error";
    evidence->error_number = error.error_number;
    evidence->exit_status = error.exit_status;
    if (error.is_last)
        report_note(report, "This process has reached max-errors, so its further errors are not reported.");
    if (target->is_private)
        return true;
    const char *message = target_string(target, report->arena, error.message, MESSAGE_MAX);
    report->message = message && *message ? text_trim(report->arena, message) : NULL;
    evidence->failed_path = target_string(target, report->arena, error.failed_path, PATH_MAX);
    evidence->failed_call =
        evidence->failed_path ? target_string(target, report->arena, error.failed_call, WIRE_NAME_MAX) : NULL;
    return true;
}

// Returns the receipt for a later recount: where it was printed about, or nothing, then the files, a line each.
static const char *report_deliver(const struct conversation *conversation, struct report *report)
{
    const struct settings *settings = conversation->inspection.settings;
    struct arena *arena = conversation->arena;
    const char *run_folder = getenv(RUN_FOLDER_VARIABLE), *kept = NULL, *for_run = NULL, *place = "";
    struct error error;
    if (run_folder && report->expected)
        return "";
    if (settings->report_dir && !(kept = store_save(report, settings->report_dir, settings->max_reports, &error)))
        report_note(report, "The report could not be saved: %s.", error.message);
    if (run_folder)
        for_run = store_save(report, run_folder, RUN_FOLDER_CAP, &error);
    if (!for_run && shim_tell(conversation->socket, WIRE_PRINT, 0, report_text(conversation, report)))
        place = report->culprit ? frame_place(arena, report->culprit, report->process.start_directory)
                                : report_program_name(report);
    else if (!for_run && !kept && !report->expected && store_private_folder(arena))
        kept = store_save(report, store_private_folder(arena), settings->max_reports, &error);
    return arena_printf(arena, "%s\n%s\n%s", text_printable(arena, place), kept ? kept : "", for_run ? for_run : "");
}

bool serve_report(struct conversation *conversation)
{
    const struct wire_event *event = &conversation->event;
    const struct settings *settings = conversation->inspection.settings;
    struct report *report = report_create(conversation->arena);
    struct collector collector = collector_for(&conversation->inspection, report);
    report->evidence.hides_source = event->flags & WIRE_SECURE;
    if (event->type == WIRE_EVENT_ERROR && !error_read(collector.target, event->subject, report))
        return false;
    pipeline_find_culprit(&collector, settings);
    if (!getenv(RUN_FOLDER_VARIABLE) || event->type == WIRE_EVENT_CRASH)
        shim_tell(conversation->socket, WIRE_DRAFT, 0, report_text(conversation, report));
    pipeline_complete(&collector, settings);
    const char *receipt = report_deliver(conversation, report);
    if (event->type == WIRE_EVENT_ERROR)
        shim_tell(conversation->socket, WIRE_ANSWER, 0,
                  arena_printf(conversation->arena, "%d\n%s", settings->max_errors, receipt));
    return true;
}

bool serve_recount(struct conversation *conversation)
{
    struct arena *arena = conversation->arena;
    const char *receipt =
        target_string(conversation->inspection.target, arena, conversation->event.subject, RECEIPT_MAX);
    struct strings lines = strings_split(arena, receipt ? receipt : "", '\n');
    int64_t count = (int64_t)(conversation->event.number % (1ULL << 48));
    for (size_t i = 2; i < lines.count; i++)
        if (*lines.items[i])
            store_recount(lines.items[i], count);
    if (lines.count > 1 && *lines.items[1])
        shim_tell(conversation->socket, WIRE_PRINT, 0,
                  arena_printf(arena, "faultline: the error at %s happened %s\n", text_printable(arena, lines.items[1]),
                               text_count(arena, (uint64_t)count, "time")));
    return true;
}
