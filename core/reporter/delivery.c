#include "core/reporter/delivery.h"

#include "core/base/text.h"
#include "core/commands/run/run_folder.h"
#include "core/render/text.h"
#include "core/report/store.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static struct text_style text_style_of(const struct conversation *conversation)
{
    const struct settings *settings = conversation->inspection.settings;
    return (struct text_style){settings_want_color(settings, conversation->event.flags & WIRE_TERMINAL),
                               .all_frames = settings->frames == FRAMES_ALL};
}

const char *report_text(const struct conversation *conversation, const struct report *report)
{
    struct buffer text = buffer_in(conversation->arena);
    render_text(report, text_style_of(conversation), &text);
    return text.text;
}

struct wire_notice notice_of(const struct conversation *conversation, enum notice_type type)
{
    return (struct wire_notice){.type = type,
                                .pid = conversation->event.pid,
                                .parent = conversation->event.parent,
                                .status = conversation->inspection.target->signal.si_signo};
}

// The process's death, if that follows, is to be no cause.
static bool death_explain(const struct conversation *conversation)
{
    struct wire_notice notice = notice_of(conversation, NOTICE_EXPLAINED);
    return post_notice(getenv(RUN_FOLDER_VARIABLE), &notice);
}

bool serve_disabled(const struct conversation *conversation)
{
    if (conversation->event.type == WIRE_EVENT_CRASH)
        death_explain(conversation);
    return true;
}

// Returns whether `run` has it. A daemon may outlive the run.
static bool report_hand_over(const struct conversation *conversation, const struct report *report, bool is_unsaved)
{
    if (report->expected)
        return death_explain(conversation);
    struct wire_notice notice = notice_of(conversation, NOTICE_REPORT);
    notice.flags = is_unsaved ? NOTICE_IS_UNSAVED : 0;
    return post_report(getenv(RUN_FOLDER_VARIABLE), &notice, report);
}

// `run` saves into its own report-dir for a process that cannot.
static struct delivery report_save(const struct conversation *conversation, struct report *report)
{
    const struct settings *settings = conversation->inspection.settings;
    const char *run_folder = getenv(RUN_FOLDER_VARIABLE);
    bool is_runs_dir = run_folder && text_equal(getenv(RUN_REPORT_DIR_VARIABLE), settings->report_dir);
    struct error error;
    if (!run_folder)
        store_folder_share(conversation->arena, settings->report_dir);
    // Where the run's folder is hidden, the same path may lead elsewhere too.
    if (is_runs_dir && access(run_folder, F_OK) != 0 && report_hand_over(conversation, report, true))
        return (struct delivery){.is_with_run = true};
    const char *file = store_save(report, settings->report_dir, settings->max_reports, &error);
    if (!file && is_runs_dir && report_hand_over(conversation, report, true))
        return (struct delivery){.is_with_run = true};
    if (!file)
        report_note(report, "The report could not be saved: %s.", error.message);
    return (struct delivery){.file = file};
}

struct delivery report_deliver(const struct conversation *conversation, struct report *report)
{
    const struct settings *settings = conversation->inspection.settings;
    struct arena *arena = conversation->arena;
    bool is_under_run = getenv(RUN_FOLDER_VARIABLE), is_saved_by_why = is_under_run && getenv(RUN_WHY_VARIABLE);
    if (is_under_run && report->expected && report->seen.error.where)
        return (struct delivery){0};
    bool is_to_save = settings->report_dir && !(is_under_run && report->expected) && !is_saved_by_why;
    struct delivery delivery = is_to_save ? report_save(conversation, report) : (struct delivery){0};
    delivery.is_with_run = delivery.is_with_run || report_hand_over(conversation, report, is_saved_by_why);
    if (delivery.is_with_run)
        return delivery;
    delivery.is_printed = shim_tell(conversation->socket, WIRE_PRINT, 0, report_text(conversation, report));
    if (!delivery.is_printed && !delivery.file && !report->expected && store_private_folder(arena))
        delivery.file = store_save(report, store_private_folder(arena), settings->max_reports, &(struct error){0});
    return delivery;
}

void core_deliver(const struct conversation *conversation, struct dump_request request, struct delivery delivery)
{
    const struct settings *settings = conversation->inspection.settings;
    struct report *report = request.examination->report;
    const char *run_folder = getenv(RUN_FOLDER_VARIABLE);
    shim_post(conversation->socket, WIRE_DELIVERED, 0, NULL);
    // `run` takes it from its own folder for a process that may not write to report-dir.
    bool is_for_run =
        delivery.is_with_run && !delivery.file &&
        (!settings->report_dir || faccessat(AT_FDCWD, settings->report_dir, W_OK | X_OK, AT_EACCESS) != 0);
    request.folder = is_for_run ? run_folder : settings->report_dir;
    request.report_file = delivery.file;
    request.due_ns = conversation->due_ns;
    if (request.folder)
        dump_save(request);
    else
        report->core_failure = "there is no folder for it; set report-dir";
    struct wire_notice notice = notice_of(conversation, NOTICE_NO_CORE);
    struct buffer line = buffer_in(conversation->arena);
    if (delivery.is_printed) {
        render_core_line(report, text_style_of(conversation), &line);
        shim_tell(conversation->socket, WIRE_PRINT, 0, line.text);
    } else if (delivery.is_with_run && report->core_failure) {
        snprintf(notice.text, sizeof notice.text, "%s %s", report->fingerprint, report->core_failure);
        post_notice(run_folder, &notice);
    }
}
