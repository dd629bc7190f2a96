#include "core/commands/run/collect_cores.h"

#include "core/dump/core_writer.h"
#include "core/report/cores.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

static bool core_copy(int descriptor, void *argument)
{
    SCOPED_ARENA(arena);
    const struct saved_core *core = argument;
    int source = open(core->path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    descriptor_defer_close(arena, source);
    struct stat file;
    if (source < 0 || fstat(source, &file) != 0 || !cores_have_room(descriptor, (uint64_t)file.st_size))
        return false;
    ssize_t size = 1;
    for (size_t left = CORE_BYTES_MAX; size > 0 && left; left -= (size_t)size)
        size = sendfile(descriptor, source, NULL, left);
    return size >= 0;
}

static void core_collect(const struct intake *intake, struct report *report)
{
    const char *folder = intake->settings->report_dir;
    struct saved_core *left = cores_find(intake->folder.path, report);
    struct error error;
    if (left && folder && !cores_keep(folder, report, NULL, core_copy, left, &error))
        report->core_failure = arena_strdup(report->arena, error.message);
    report->core = folder ? cores_find(folder, report) : NULL;
    if (report->core)
        saved_core_pair(report->core, report);
    if (!report->core_failure)
        report->core_failure = "the process ended or ran out of time first, or could reach no folder";
}

void cores_collect(struct intake *intake)
{
    FOR_EACH (cause, &intake->causes->list) {
        struct report *report = (*cause)->example;
        report->core_failure = (*cause)->core_failure;
        bool is_crash = report->signal && report->kind != KIND_SANITIZER && report->kind != KIND_KILLED;
        if (report->kind == KIND_UNREPORTED)
            report->core_failure = "the shim makes that with the report";
        else if (is_crash)
            core_collect(intake, report);
    }
}
