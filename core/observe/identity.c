#include "core/observe/identity.h"

#include "core/base/text.h"
#include "core/runtime/glibc/environment.h"
#include "preload/wire/notices.h"

enum { MODULES_MAX = 4096 };

static const char *variable_find(struct arena *arena, const struct strings *environment, const char *name)
{
    const char *start = arena_printf(arena, "%s=", name);
    FOR_EACH (entry, environment)
        if (text_starts(*entry, start))
            return *entry;
    return NULL;
}

static void assigned_variables_add(struct report *report, const struct strings *environment)
{
    struct arena *arena = report->arena;
    const char *list = text_after(variable_find(arena, environment, RUN_ASSIGNED_VARIABLE), RUN_ASSIGNED_VARIABLE "=");
    struct strings names = strings_split(arena, list ? list : "", ':');
    FOR_EACH (name, &names) {
        const char *variable = **name ? variable_find(arena, environment, *name) : NULL;
        if (variable)
            VECTOR_PUSH(arena, &report->process.variables, variable);
    }
}

// Most are still in their places.
static struct strings entries_changed(struct arena *arena, const struct strings *first, const struct strings *now)
{
    struct strings changed = {0};
    for (size_t i = 0; i < now->count; i++)
        if (i >= first->count || !text_equal(first->items[i], now->items[i]))
            VECTOR_PUSH(arena, &changed, now->items[i]);
    return changed;
}

void examine_process(struct examination *examination)
{
    struct report *report = examination->report;
    const struct target *target = examination->target;
    if (target->dump_time) // a core may be from anywhere
        report_set_time(report, target->dump_time);
    else
        report_stamp(report);
    report->process = (struct report_process){.pid = target->pid,
                                              .executable = target->executable,
                                              .cwd = target->cwd,
                                              .start_directory = target->start_directory,
                                              .argv = target->argv};
    // A careful program removes a secret from its environment, and another may add one.
    secrets_add_from_environment(&examination->secrets, &target->first_environment);
    struct strings changed = entries_changed(report->arena, &target->first_environment, glibc_environment(examination));
    secrets_add_from_environment(&examination->secrets, &changed);
    if (!report->hides_values)
        assigned_variables_add(report, &target->first_environment);
    if (target->is_private) {
        report->process.argv.count = target->argv.count > 0;
        report_note(report, "The process is marked undumpable, so its arguments, messages and values are left out.");
    }
}

void examine_modules(struct examination *examination)
{
    struct report_modules *modules = &examination->report->modules;
    uint64_t last_start = 0;
    FOR_EACH (mapping, &examination->target->mappings) {
        struct image_extent extent;
        if (!mapping->executable || !mapping->path || text_equal(mapping->path, "[vsyscall]") ||
            modules->count == MODULES_MAX || !space_extent_read(examination->space, mapping, &extent) ||
            extent.start == last_start)
            continue;
        const char *path = text_equal(mapping->path, "[vdso]") ? KERNEL_IMAGE_NAME : mapping->path;
        VECTOR_PUSH(examination->arena, modules,
                    {path, extent.build_id, extent.start, extent.end, extent.linked_start});
        last_start = extent.start;
    }
}
