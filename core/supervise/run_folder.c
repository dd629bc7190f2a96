#include "core/supervise/run_folder.h"

#include "core/analyze/analyze.h"
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/signals.h"
#include "core/base/text.h"
#include "core/render/output.h"
#include "core/report/json.h"
#include "core/report/store.h"
#include "preload/wire/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOST_PIPE_BYTES = 1 << 20, BRIEF_TEXT_MAX = 200 };

static int entry_remove(const char *path, const struct stat *status, int type, struct FTW *position)
{
    (void)status, (void)type, (void)position;
    remove(path);
    return 0;
}

static void folder_remove(void *path)
{
    nftw(path, entry_remove, 8, FTW_DEPTH | FTW_PHYS);
}

// Programs may drop their privileges, so anyone who knows the inner name can write there; only the tree knows it.
static bool folder_create_below(struct arena *arena, const char *parent, struct run_folder *folder)
{
    char *outer = arena_printf(arena, "%s/faultline-run.XXXXXX", parent);
    if (!mkdtemp(outer))
        return false;
    arena_defer(arena, folder_remove, outer);
    folder->path = arena_printf(arena, "%s/%s%s", outer, random_name(arena), random_name(arena));
    const char *pipe = path_join(arena, folder->path, RUN_LOST_PIPE);
    const char *unsaved = path_join(arena, folder->path, RUN_UNSAVED_FOLDER);
    if (mkdir(folder->path, 0700) != 0 || mkfifo(pipe, 0600) != 0 || chmod(pipe, 0622) != 0 ||
        mkdir(unsaved, 0700) != 0 || chmod(unsaved, 01777) != 0 || chmod(folder->path, 01777) != 0 ||
        chmod(outer, 0711) != 0)
        return false;
    folder->lost_pipe = open(pipe, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    if (folder->lost_pipe < 0)
        return false;
    descriptor_defer_close(arena, folder->lost_pipe);
    fcntl(folder->lost_pipe, F_SETPIPE_SZ, LOST_PIPE_BYTES);
    return true;
}

bool run_folder_create(struct arena *arena, struct run_folder *folder)
{
    const char *parents[] = {getenv("TMPDIR"), "/tmp", "/dev/shm"};
    for (size_t i = 0; i < COUNT_OF(parents); i++)
        if (text_starts(parents[i], "/") && folder_create_below(arena, parents[i], folder))
            return true;
    complain("no temporary folder can be made in TMPDIR, /tmp or /dev/shm: %s", strerror(errno));
    return false;
}

// What a list of causes shows of a report.
static struct report *brief_of(const struct report *report)
{
    struct arena *arena = report->arena;
    struct report *brief = report_create(arena);
    brief->kind = report->kind;
    brief->title = report->title;
    brief->fingerprint = report->fingerprint;
    brief->signal = report->signal;
    brief->summary = report->summary ? text_shorten(arena, report->summary, BRIEF_TEXT_MAX) : NULL;
    brief->test = report->test;
    brief->expected = report->expected;
    brief->culprit = report->culprit;
    brief->process = (struct report_process){.pid = report->process.pid, .executable = report->process.executable};
    report_note(brief, "The rest of this report could not be saved in the temporary folder; is TMPDIR full?");
    return brief;
}

bool run_folder_tell_lost(const char *path, const struct report *report)
{
    struct buffer json = buffer_in(report->arena);
    json_finish(report_to_json(brief_of(report)), JSON_COMPACT, &json);
    struct wire_lost_crash lost = {.pid = report->process.pid, .signal = WIRE_LOST_REPORT};
    if (json.length >= sizeof lost.text)
        lost.signal = report->evidence.signal ? report->evidence.signal : WIRE_LOST_FINDING;
    snprintf(lost.text, sizeof lost.text, "%s",
             lost.signal == WIRE_LOST_REPORT ? json.text : report_executable_name(report));
    int pipe = open(path_join(report->arena, path, RUN_LOST_PIPE), O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    descriptor_defer_close(report->arena, pipe);
    return pipe >= 0 && descriptor_write(pipe, (const char *)&lost, sizeof lost);
}

static struct report *placeholder_create(struct arena *arena, const char *program, const char *summary)
{
    struct report *report = report_create(arena);
    report->kind = KIND_UNREPORTED;
    report->title = "no report could be made";
    report->summary = summary;
    report->process.executable = program;
    return report;
}

static struct report *lost_report_read(struct arena *arena, const struct wire_lost_crash *lost)
{
    const char *text = arena_strndup(arena, lost->text, sizeof lost->text);
    if (lost->signal == WIRE_LOST_REPORT)
        return report_parse(arena, text, strlen(text), &(struct error){0});
    struct report *report = placeholder_create(arena, text, "a sanitizer's finding, whose report was lost");
    report->process.pid = lost->pid;
    if (lost->signal != WIRE_LOST_FINDING) {
        report->signal = ARENA_NEW(arena, struct report_signal);
        report->signal->name = signal_name(arena, lost->signal);
        report->summary = arena_printf(arena, "died of %s, and its report was lost", report->signal->name);
    }
    analyze_fingerprint(report);
    return report;
}

static bool unsaved_save(const struct folder_entry *entry, void *settings, struct error *error)
{
    SCOPED_ARENA(arena);
    const struct report *report = store_name_is_tally(entry->name) ? NULL : report_load(arena, entry->path, error);
    if (report)
        output_save(settings, report);
    return true; // the gathering names a damaged file
}

void run_folder_gather(const struct run_folder *folder, struct gathering *gathering)
{
    struct arena *arena = gathering->causes->arena;
    const char *unsaved = path_join(arena, folder->path, RUN_UNSAVED_FOLDER);
    if (access(unsaved, R_OK) == 0)
        folder_walk(&(struct walk){0}, unsaved, unsaved_save, (void *)gathering->settings);
    gather_path(gathering, folder->path);
    struct wire_lost_crash lost;
    long room = fcntl(folder->lost_pipe, F_GETPIPE_SZ);
    for (; room > 0 && read(folder->lost_pipe, &lost, sizeof lost) == sizeof lost; room -= (long)sizeof lost) {
        struct report *report = lost_report_read(arena, &lost);
        if (report)
            gather_report(gathering, report, INT64_MAX);
    }
    if (room <= 0) {
        struct report *more = placeholder_create(arena, "faultline", "more reports were lost than could be counted");
        analyze_fingerprint(more);
        gather_report(gathering, more, INT64_MAX);
    }
    gather_finish(gathering);
}

void run_folder_word_write(const char *path, int pid, uint64_t address)
{
    SCOPED_ARENA(arena);
    int file = open(arena_printf(arena, "%s/%d.word", path, pid), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    descriptor_defer_close(arena, file);
    if (file < 0 || !descriptor_write(file, (const char *)&address, sizeof address))
        complain("%s cannot be written to: %s", path, strerror(errno));
}

uint64_t run_folder_word_read(const char *path, int pid)
{
    SCOPED_ARENA(arena);
    struct buffer content = buffer_in(arena);
    uint64_t address = 0;
    if (file_read(arena_printf(arena, "%s/%d.word", path, pid), sizeof address, &content, &(struct error){0}) &&
        content.length == sizeof address)
        memcpy(&address, content.text, sizeof address);
    return address;
}
