// Remembers where each C++ exception was thrown, for when it ends the program after those frames are gone.
#include "preload/crash/line.h"
#include "preload/crash/startup.h"
#include "preload/crash/symbol.h"
#include "preload/hooks/before.h"
#include "preload/record/stacks.h"

#include <string.h>

static uint64_t throw_count;
// libstdc++'s __cxa_throw initialises the exception through the other hook.
static THREAD_LOCAL uint64_t being_thrown;

struct type_info {
    const struct type_info *const *vtable; // its own type_info lies just below
    const char *name;
    const struct type_info *base; // if it has only one
};

// A binding turns it into a script's exception and frees it, and then only this text can tell that they are one.
static const char *standard_text(const char *const *object, const struct type_info *type)
{
    for (; type; type = type->base) {
        if (strcmp(type->name, "St11logic_error") == 0 || strcmp(type->name, "St13runtime_error") == 0)
            return object[1];
        if (!type->vtable[-1] || strcmp(type->vtable[-1]->name, "N10__cxxabiv120__si_class_type_infoE") != 0)
            break;
    }
    return "";
}

static void throw_record(const struct hooked_call *call, bool is_constructed)
{
    struct wire_throw *ring =
        startup.enabled ? sys_map_once(&process_record.throws, WIRE_THROW_SLOTS * sizeof *ring) : NULL;
    if (!ring)
        return;
    uint64_t serial = __atomic_add_fetch(&throw_count, 1, __ATOMIC_RELAXED);
    struct wire_throw *slot = &ring[serial % WIRE_THROW_SLOTS];
    __atomic_store_n(&slot->serial, 0, __ATOMIC_RELAXED);
    __atomic_thread_fence(__ATOMIC_RELEASE); // the old serial must not be seen beside the new fields
    slot->object = call->arguments[0];
    slot->type = call->arguments[1];
    short_stack_capture(hooked_call_site(call), &slot->stack);
    slot->text[0] = '\0';
    if (script_stack_source && is_constructed)
        line_add(&LINE_IN(slot->text), standard_text((const void *)slot->object, (const void *)slot->type));
    __atomic_store_n(&slot->serial, serial, __ATOMIC_RELEASE);
}

// Where the program has no C++ runtime, its plugins may bring several, and each must get its own. The loader has bound
// the exception's type_info to a vtable in the right one.
static void *runtime_function(void **cache, const char *name, const struct hooked_call *call)
{
    if (*cache || (*cache = symbol_next_lasting(name)))
        return *cache;
    const void *const *type = (const void *const *)call->arguments[1];
    const struct link_map *runtime = type ? module_at(*type) : NULL;
    uint64_t address = runtime ? symbol_in(runtime, name).address : 0;
    return address ? (void *)address : symbol_next(name, cache);
}

BEFORE(__cxa_throw)
{
    static void *cache;
    throw_record(call, true);
    being_thrown = call->arguments[0];
    return runtime_function(&cache, "__cxa_throw", call);
}

// std::make_exception_ptr never throws, so the line that made the exception stands in.
BEFORE(__cxa_init_primary_exception)
{
    static void *cache;
    if (being_thrown != call->arguments[0])
        throw_record(call, false);
    being_thrown = 0;
    return runtime_function(&cache, "__cxa_init_primary_exception", call);
}
