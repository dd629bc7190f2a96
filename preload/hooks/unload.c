// Remembers where a library lay, for when something leads there after it has gone.
#include "preload/crash/line.h"
#include "preload/crash/module.h"
#include "preload/crash/startup.h"
#include "preload/crash/symbol.h"
#include "preload/record/stacks.h"

#include <dlfcn.h>
#include <string.h>

enum { GROUP_MAX = 12, CALLS_MAX = 2048 };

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

static uint64_t dynamic_value(const struct link_map *module, int64_t tag)
{
    for (const ElfW(Dyn) *entry = module->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

// Other threads may be changing the loader's list, so it is never walked. The caller's reference keeps its library
// loaded, and with it those that its calls are bound to, which may go too. The handle may be any pointer.
static __attribute__((noinline)) void group_record(const struct link_map *handle, struct call_site site)
{
    if (!sys_readable((uint64_t)&handle->l_ld) || module_if_loaded(handle->l_ld) != handle || !*handle->l_name)
        return;
    const struct link_map *group[GROUP_MAX] = {handle};
    size_t count = 1;
    const ElfW(Rela) *calls = (const ElfW(Rela) *)dynamic_value(handle, DT_JMPREL);
    size_t call_count =
        calls && module_if_loaded(calls) == handle ? dynamic_value(handle, DT_PLTRELSZ) / sizeof *calls : 0;
    for (size_t i = 0; i < call_count && i < CALLS_MAX && count < GROUP_MAX; i++) {
        const struct link_map *callee = module_if_loaded(*(const void **)(handle->l_addr + calls[i].r_offset));
        bool is_new = callee && *callee->l_name;
        for (size_t j = 0; j < count; j++)
            is_new &= group[j] != callee;
        if (is_new)
            group[count++] = callee;
    }
    while (count)
        closing_record(group[--count], site);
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
