// faultline core
#include "core/base/file.h"
#include "core/base/guard.h"
#include "core/base/text.h"
#include "core/cli/commands.h"
#include "core/cli/output.h"
#include "core/cli/pipeline.h"
#include "core/target/core_file.h"

#include <unistd.h>

// Lines from another build would be false, and without its program a core has no line of the user's.
static bool program_check(const struct inspection *inspection, const struct core_request *request)
{
    const struct target *target = inspection->target;
    FOR_EACH (mapping, &target->mappings) {
        const struct image *image =
            text_equal(mapping->path, target->executable) ? space_image_at(inspection->space, mapping->start) : NULL;
        if (!image || image->module->elf)
            continue;
        const char *file = request->program ? request->program : target->executable;
        if (text_contains(image->module->problem, "is not the build"))
            complain("%s is not the build that %s came from, whose build id is %s", file, request->path,
                     image->module->build_id);
        else
            complain("%s, which %s came from, cannot be read here; give its path after the core, or use --sysroot",
                     file, request->path);
        return false;
    }
    return true;
}

static bool is_fatal(int signal)
{
    return signal > 0 && signal < NSIG && signal != SIGSTOP && signal != SIGINT && signal != SIGTSTP;
}

int command_core(struct invocation *invocation)
{
    const struct settings *settings = invocation->settings;
    struct core_request request = {invocation->operands[0], invocation->operands[1], settings->sysroot};
    struct error error;
    uint64_t missing_bytes = 0;
    int program = request.program ? file_open(request.program, &error) : 0;
    struct target *target = program < 0 ? NULL : core_file_open(invocation->arena, &request, &missing_bytes, &error);
    if (program > 0)
        close(program);
    if (!target) {
        complain("%s", error.message);
        return EXIT_USAGE;
    }
    struct inspection inspection = inspection_open(target, settings);
    if (!program_check(&inspection, &request))
        return EXIT_USAGE;
    guard_set_deadline(settings->debuginfod ? 0 : (long)(settings->deadline * 1000));
    struct report *report = report_create(invocation->arena);
    if (is_fatal(target->signal.si_signo)) {
        struct collector collector = collector_for(&inspection, report);
        pipeline_find_culprit(&collector, settings);
        pipeline_complete(&collector, settings);
    } else { // gcore of a running process
        target->signal.si_signo = 0;
        report = pipeline_inspect_live(target, settings, 0);
    }
    if (missing_bytes)
        report_note(report, "The core file is cut short by %s, so frames and values may be missing.",
                    text_count(report->arena, missing_bytes, "byte"));
    return output_report(settings, report) && output_save(settings, report) ? 0 : EXIT_USAGE;
}
