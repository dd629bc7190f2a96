// Remembers where a library lay, for when something leads there after it has gone.
#include "preload/crash/line.h"
#include "preload/crash/module.h"
#include "preload/crash/startup.h"
#include "preload/crash/symbol.h"
#include "preload/record/stacks.h"

#include <dlfcn.h>
#include <string.h>

enum { GROUP_MAX = WIRE_CLOSING_SLOTS / 2 };

static void closing_record(const struct link_map *module, struct call_site site)
{
    static struct wire_closing closings[WIRE_CLOSING_SLOTS];
    static uint64_t count;
    uint64_t serial = __atomic_add_fetch(&count, 1, __ATOMIC_RELAXED);
    struct wire_closing *closing = &closings[serial % WIRE_CLOSING_SLOTS];
    struct note id = module_note(module, "GNU", NT_GNU_BUILD_ID);
    __atomic_store_n(&closing->serial, 0, __ATOMIC_RELEASE);
    closing->start = module->l_addr;
    closing->end = (uint64_t)module->l_ld; // linkers put that after the code and the constants
    line_add(&LINE_IN(closing->path), module->l_name);
    closing->build_id_size = id.size <= sizeof closing->build_id ? id.size : 0;
    memcpy(closing->build_id, id.bytes, closing->build_id_size);
    short_stack_capture(site, &closing->stack);
    process_record.closings = (uint64_t)closings;
    __atomic_store_n(&closing->serial, serial, __ATOMIC_RELEASE);
}

static bool module_needs(const struct link_map *module, const char *path)
{
    const char *names = NULL, *name = path;
    for (const char *rest = path; rest; rest = text_past(rest, "/"))
        name = rest;
    for (const ElfW(Dyn) *entry = module->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_STRTAB && entry->d_un.d_ptr >= module->l_addr) // the loader has relocated it
            names = (const char *)entry->d_un.d_ptr;
    for (const ElfW(Dyn) *entry = module->l_ld; names && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED && strcmp(names + entry->d_un.d_val, name) == 0)
            return true;
    return false;
}

// One that is needed stays loaded meanwhile. Another thread may be freeing any other's record.
static bool is_needed_by_group(const struct link_map *first, const struct link_map *module)
{
    const char *path = module->l_name;
    if (!sys_readable((uint64_t)path) || !sys_readable((uint64_t)path + WIRE_PATH_BYTES) ||
        strnlen(path, WIRE_PATH_BYTES) == WIRE_PATH_BYTES)
        return false;
    for (; first && first != module; first = module_next(first))
        if (module_needs(first, path))
            return true;
    return false;
}

// The libraries that came with it follow it in the loader's list. The handle may be any pointer.
static __attribute__((noinline)) void group_record(const void *handle, struct call_site site)
{
    const struct link_map *first = module_program();
    while (first && first != handle)
        first = module_next(first);
    if (!first || !first->l_addr || !*first->l_name)
        return;
    closing_record(first, site);
    const struct link_map *next = module_next(first);
    for (int i = 1; i < GROUP_MAX && next && is_needed_by_group(first, next); i++, next = module_next(next))
        closing_record(next, site);
}

EXPORT int dlclose(void *library)
{
    if (startup.enabled)
        group_record(library, CALL_SITE);
    int result = NEXT(dlclose)(library);
    __atomic_add_fetch(&process_record.modules_epoch, 1, __ATOMIC_RELAXED);
    stacks_forget();
    return result;
}
