#include "core/inspect/isolated.h"

#include "core/base/worker.h"
#include "core/inspect/passes.h"
#include "core/render/output.h"
#include "core/report/json.h"
#include "core/target/process.h"

#include <errno.h>
#include <string.h>

// A reply ends in a byte that says whether it is a packed report, or else an error's message.
static void job_run(const struct buffer *request, struct buffer *reply, void *argument)
{
    (void)request;
    const struct isolated_job *job = argument;
    struct error error;
    struct report *report = job->inspect(job->argument, &error);
    worker_commit();
    if (report)
        job->pack(report, reply, job->argument);
    else
        buffer_add(reply, error.message);
    buffer_repeat(reply, (char)(report != NULL), 1);
}

static bool last_byte_take(struct buffer *buffer)
{
    bool byte = buffer->text[buffer->length - 1];
    buffer_cut(buffer, buffer->length - 1);
    return byte;
}

bool isolated_run(struct isolated_job job, const struct settings *settings, struct buffer *packed, struct error *error)
{
    SCOPED_ARENA(arena);
    double seconds = settings->debuginfod ? 0 : settings->deadline; // a download has a deadline of its own
    if (worker_ask(worker_create(arena, job_run, &job), "", 0, seconds, packed))
        return last_byte_take(packed) || error_set(error, "%s", packed->text);
    if (errno == ETIMEDOUT)
        return error_set(error, "not even the stack could be taken in time; raise the deadline");
    if (errno == ECHILD)
        return error_set(error, "the inspection crashed each time that it was tried");
    return error_set(error, "no process could be started for the inspection: %s", strerror(errno));
}

struct print_job {
    struct report *(*inspect)(void *argument, struct error *error);
    void *argument;
    const struct settings *settings;
};

static struct report *print_job_inspect(void *argument, struct error *error)
{
    const struct print_job *job = argument;
    return job->inspect(job->argument, error);
}

static void print_job_pack(struct report *report, struct buffer *packed, void *argument)
{
    const struct print_job *job = argument;
    output_render_report(job->settings, report, packed);
    buffer_repeat(packed, (char)output_save(job->settings, report), 1);
}

bool isolated_print(struct report *(*inspect)(void *, struct error *), void *argument, const struct settings *settings,
                    struct printed_report *printed, struct error *error)
{
    struct print_job job = {inspect, argument, settings};
    printed->text = buffer_in(settings->arena);
    if (!isolated_run((struct isolated_job){print_job_inspect, print_job_pack, &job}, settings, &printed->text, error))
        return false;
    printed->is_saved = last_byte_take(&printed->text);
    return true;
}

static struct report *live_job_inspect(void *argument, struct error *error)
{
    (void)error;
    const struct live_job *job = argument;
    struct inspection inspection = inspection_open(job->target, job->settings);
    double tenths = (double)(int64_t)(job->age * 10);
    return passes_report(&inspection, tenths / 10);
}

bool live_process_inspect(struct live_job job, struct buffer *packed, struct error *error)
{
    SCOPED_ARENA(arena);
    job.target = job.is_traced ? traced_waiters_open(arena, job.pid) : process_attach(arena, job.pid, error);
    return job.target &&
           isolated_run((struct isolated_job){live_job_inspect, job.pack, &job}, job.settings, packed, error);
}

bool live_process_print(int pid, const struct settings *settings, struct printed_report *printed, struct error *error)
{
    SCOPED_ARENA(arena);
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before); // a thread that we leave halfway through a transfer would go wrong
    struct live_job wanted = {.settings = settings, .target = process_attach(arena, pid, error)};
    bool has_looked = wanted.target && isolated_print(live_job_inspect, &wanted, settings, printed, error);
    if (wanted.target)
        process_release(wanted.target);
    process_release_all(true);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return has_looked;
}

static void report_pack(struct report *report, struct buffer *packed, void *argument)
{
    (void)argument;
    json_finish(report_to_json(report), JSON_COMPACT, packed);
}

struct report *isolated_report(struct arena *arena, struct report *(*inspect)(void *, struct error *), void *argument,
                               const struct settings *settings)
{
    SCOPED_ARENA(scratch);
    struct buffer json = buffer_in(scratch);
    struct error error;
    bool has_run = isolated_run((struct isolated_job){inspect, report_pack, argument}, settings, &json, &error);
    return has_run ? report_parse(arena, json.text, json.length, &error) : NULL;
}
