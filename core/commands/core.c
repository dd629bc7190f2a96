// faultline core
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/commands/commands.h"
#include "core/inspect/isolated.h"
#include "core/inspect/passes.h"
#include "core/render/output.h"
#include "core/target/core_file.h"

#include <fcntl.h>
#include <unistd.h>

struct core_dump {
    const struct core_request *request;
    const struct settings *settings;
    struct target *target;
    uint64_t missing_bytes;
};

// Lines from another build would be false, and without its program a core has no line of the user's.
static bool program_check(const struct inspection *inspection, const struct core_request *request, struct error *error)
{
    struct target *target = inspection->target;
    const struct module *module = space_program(inspection->space);
    if (!module || module->elf)
        return true;
    const char *file = request->program ? request->program : target->executable;
    if (core_file_match(target, target->executable) == BUILD_OTHER || module->is_other_build)
        return error_set(error, "%s is not the build that %s came from%s%s", file, core_request_name(request),
                         module->build_id ? ", whose build id is " : "", module->build_id ? module->build_id : "");
    return error_set(error,
                     "%s, which %s came from, cannot be read here; give its path after the core, or use --sysroot",
                     file, core_request_name(request));
}

static bool report_has_module(const struct report *report, const char *path)
{
    FOR_EACH (thread, &report->threads)
        FOR_EACH (frame, &thread->frames)
            if (text_equal(frame->module, path))
                return true;
    return false;
}

static void module_notes_drop(struct report *report, const char *path)
{
    size_t kept = 0;
    FOR_EACH (note, &report->notes)
        if (!text_equal(note->module, path))
            report->notes.items[kept++] = *note;
    report->notes.count = kept;
}

// Hidden libraries count too: without its file, a stack cannot be followed through one.
static void files_note(const struct inspection *inspection, struct report *report)
{
    struct target *target = inspection->target;
    struct line_policy policy = line_policy_from(inspection->settings);
    FOR_EACH (image, &inspection->space->images) {
        struct module *module = (*image)->module;
        enum build_match match = core_file_match(target, module->path);
        if (*module->path != '/' || !report_has_module(report, module->path))
            continue;
        if (module->elf) {
            if (match == BUILD_UNKNOWN && module->built.tv_sec && policy_wants_lines(&policy, module))
                report_note(report,
                            "The core gives no build id for %s, so the file here is taken to be the build that ran.",
                            path_name(module->path));
            continue;
        }
        module_notes_drop(report, module->path);
        report_note_missing_lines(
            report, module->path, "%s %s, so frames may be missing. Point --sysroot at the files that ran.",
            module->path, match == BUILD_OTHER ? "is another build here, and was not used" : "cannot be read here");
    }
}

static bool is_fatal(int signal)
{
    return signal > 0 && signal < NSIG && signal != SIGSTOP && signal != SIGINT && signal != SIGTSTP;
}

static struct report *core_dump_inspect(void *argument, struct error *error)
{
    const struct core_dump *dump = argument;
    struct inspection inspection = inspection_open(dump->target, dump->settings);
    if (!program_check(&inspection, dump->request, error))
        return NULL;
    if (!is_fatal(dump->target->signal.si_signo)) // gcore of a running process
        dump->target->signal.si_signo = 0;
    struct report *report = passes_report(&inspection, 0);
    files_note(&inspection, report);
    if (dump->missing_bytes)
        report_note(report, "The core file is cut short by %s, so frames and values may be missing.",
                    text_count(report->arena, dump->missing_bytes, "byte"));
    return report;
}

static bool file_can_be_opened(const char *path, struct error *error)
{
    int descriptor = file_open(path, error);
    return descriptor >= 0 && close(descriptor) == 0;
}

static bool core_dump_print(const struct core_request *request, const struct settings *settings,
                            const struct assignments *flags, struct printed_report *printed, struct error *error)
{
    struct arena *arena = settings->arena;
    struct core_dump dump = {.request = request};
    if (request->program && !file_can_be_opened(request->program, error))
        return false;
    dump.target = core_file_open(arena, request, &dump.missing_bytes, error);
    if (!dump.target)
        return false;
    // As for a live crash, the rules may lie above the program rather than above this folder.
    const char *executable = request->program ? path_real(arena, request->program) : dump.target->executable;
    dump.settings =
        settings_load(arena, &(struct settings_request){settings->start_directory, executable, flags, false});
    return isolated_print(core_dump_inspect, &dump, dump.settings, printed, error);
}

// The kernel starts a core handler with neither, and a file that is opened must not take their place.
static void outputs_ensure(void)
{
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            dup2(open("/dev/null", O_WRONLY), descriptor);
}

int command_core(struct invocation *invocation)
{
    outputs_ensure();
    const struct settings *settings = invocation->settings;
    struct core_request request = {invocation->operands[0], invocation->operands[1], settings->sysroot};
    struct printed_report printed;
    struct error error;
    if (!core_dump_print(&request, settings, &invocation->flags, &printed, &error))
        return command_refuse(&error);
    return output_write(settings, &printed.text) && printed.is_saved ? 0 : EXIT_USAGE;
}
