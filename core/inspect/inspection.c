#include "core/inspect/inspection.h"

#include "core/attribute/ownership.h"
#include "core/target/shim.h"
#include "preload/wire/records.h"

struct debug_search *debug_search_from(const struct settings *settings)
{
    struct debug_search search = {settings->debug_dirs, settings->sysroot, settings->debuginfod, settings->deadline};
    return arena_copy(settings->arena, &search, sizeof search);
}

struct line_policy line_policy_from(const struct settings *settings)
{
    return (struct line_policy){rules_want_lines, settings, NULL};
}

// Linked statically, libc has no path of its own for the rules to match. What tells it apart is its lack of debug info.
static const struct settings *static_runtime_hide(struct space *space, const struct settings *settings)
{
    struct module *program = space->target->process_record || space_libc(space) ? NULL : space_program(space);
    if (!program || module_section(program, ".interp", &(uint64_t){0}, &(size_t){0}) || !module_has_debug_info(program))
        return settings;
    struct settings *own = arena_copy(space->target->arena, settings, sizeof *settings);
    own->rules.capacity = 0; // so that pushing copies
    VECTOR_PUSH(space->target->arena, &own->rules,
                {.type = RULE_SYMBOL, .built_in = true, .pattern = "*", .source = "static linking"});
    return own;
}

struct inspection inspection_open(struct target *target, const struct settings *settings)
{
    struct space *space = space_create(target, debug_search_from(settings));
    // A core or a traced process has the shim's records too, if it ran with the shim.
    if (!target->process_record)
        target_read_process_record(target, space_export(space, "libfaultline.so", WIRE_PROCESS_SYMBOL));
    if (!target->start_directory)
        target->start_directory = settings->start_directory;
    return (struct inspection){static_runtime_hide(space, settings), target, space, stepper_create(space)};
}

struct examination examination_start(const struct inspection *inspection, struct report *report)
{
    report->process.start_directory = inspection->target->start_directory;
    report->witness = inspection->target->is_live ? SEEN_LIVE : SEEN_IN_CORE;
    report->hides_values = !inspection->settings->values || inspection->target->is_private;
    return (struct examination){
        .arena = report->arena,
        .report = report,
        .settings = inspection->settings,
        .target = inspection->target,
        .space = inspection->space,
        .stepper = inspection->stepper,
        .policy = line_policy_from(inspection->settings),
        .secrets = {report->arena, &inspection->settings->secrets, .folder = inspection->target->cwd},
        .hides_names = inspection->target->is_private,
    };
}

struct symbolizer *symbolizer_from(struct arena *arena, const struct settings *settings)
{
    return symbolizer_create(arena, debug_search_from(settings), &settings->binaries);
}
