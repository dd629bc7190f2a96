// Remembers where each C++ exception was thrown, for when it ends the program after those frames are gone.
#include "preload/crash/startup.h"
#include "preload/crash/symbol.h"
#include "preload/hooks/before.h"
#include "preload/hooks/hooks.h"

#include <dlfcn.h>

enum { DEPENDENCY_DEPTH_MAX = 4 };

struct runtime_search {
    const struct link_map *caller;
    const char *name;
    uint64_t address;
};

struct runtime_cache {
    const struct link_map *caller;
    uint64_t epoch, address;
};

static uint64_t throw_count;
// libstdc++'s __cxa_throw initialises the exception through the other hook.
static THREAD_LOCAL uint64_t being_thrown;

static void throw_record(const struct hooked_call *call)
{
    struct wire_throw *ring =
        startup.enabled ? sys_map_once(&process_record.throws, WIRE_THROW_SLOTS * sizeof *ring) : NULL;
    if (!ring)
        return;
    uint64_t serial = __atomic_add_fetch(&throw_count, 1, __ATOMIC_RELAXED);
    struct wire_throw *slot = &ring[serial % WIRE_THROW_SLOTS];
    __atomic_store_n(&slot->serial, 0, __ATOMIC_RELEASE);
    slot->object = call->arguments[0];
    slot->type = call->arguments[1];
    slot->stack.count = stack_capture(hooked_call_site(call), slot->stack.addresses, WIRE_SHORT_STACK);
    __atomic_store_n(&slot->serial, serial, __ATOMIC_RELEASE);
}

static uint64_t dependency_search(const struct link_map *module, const char *name, int depth)
{
    if (depth == 0)
        return module == module_self() ? 0 : symbol_in(module, name).address;
    uint64_t address = 0;
    for (const struct link_map *library = module_self()->l_next; library && !address; library = library->l_next)
        if (module_needs(module, library))
            address = dependency_search(library, name, depth - 1);
    return address;
}

// The loader would have looked in the program's own libraries, then in the caller's.
static int runtime_search(struct dl_phdr_info *first, size_t size, void *argument)
{
    (void)first, (void)size;
    struct runtime_search *search = argument;
    for (const struct link_map *module = module_self()->l_next; module && !search->address; module = module->l_next) {
        search->address = symbol_in(module, search->name).address;
        if (module == last_initial_module)
            break;
    }
    for (int depth = 0; search->caller && depth < DEPENDENCY_DEPTH_MAX && !search->address; depth++)
        search->address = dependency_search(search->caller, search->name, depth);
    if (!search->address)
        search->address = (uint64_t)symbol_next(search->name);
    return 1;
}

// Plugins may bring different C++ runtimes, and each must get its own.
static void *runtime_function(struct runtime_cache *cache, const char *name, const struct hooked_call *call)
{
    const struct link_map *caller = module_at((const void *)call->return_address);
    if (!cache->address || cache->caller != caller || cache->epoch != process_record.modules_epoch) {
        struct runtime_search search = {caller, name, 0};
        dl_iterate_phdr(runtime_search, &search); // for its lock on the list of libraries
        *cache = (struct runtime_cache){caller, process_record.modules_epoch, search.address};
    }
    return (void *)cache->address;
}

BEFORE(__cxa_throw)
{
    static THREAD_LOCAL struct runtime_cache cache;
    throw_record(call);
    being_thrown = call->arguments[0];
    return runtime_function(&cache, "__cxa_throw", call);
}

// std::make_exception_ptr never throws, so the line that made the exception stands in.
BEFORE(__cxa_init_primary_exception)
{
    static THREAD_LOCAL struct runtime_cache cache;
    if (being_thrown != call->arguments[0])
        throw_record(call);
    being_thrown = 0;
    return runtime_function(&cache, "__cxa_init_primary_exception", call);
}

EXPORT int dlclose(void *library)
{
    int result = NEXT(dlclose)(library);
    __atomic_add_fetch(&process_record.modules_epoch, 1, __ATOMIC_RELAXED);
    stack_capture_forget();
    return result;
}
