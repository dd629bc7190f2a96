// C++ exceptions that fail a test. The runtime finds the handler before it unwinds anything, so the reporter mostly
// sees the thrower's frames as they were.
#include "preload/crash/symbol.h"
#include "preload/errors/cxx/frameworks.h"
#include "preload/errors/cxx/main_catch.h"
#include "preload/errors/cxx/thrown.h"
#include "preload/errors/errors.h"

#include <sys/mman.h>
#include <unwind.h>

enum { KNOWN_HANDLERS = 1024, SORT_MASK = 3, SORT_BITS = 2 };

// The latest exception that this thread has caught, and the stack pointer of its first handler.
static THREAD_LOCAL struct {
    const void *object;
    uint64_t stack_pointer;
} caught;
// Until it is no longer in hand. A framework throws the exception again to describe it.
static THREAD_LOCAL const void *reported;

static void failure_report(enum wire_fate fate, const void *object, struct call_site site)
{
    if (object == reported || type_is_frameworks(thrown_type_name(object)) || !is_reporting())
        return;
    reported = object;
    faultline_private_services.error_report((struct wire_error){.fate = fate, .exception = (uint64_t)object}, site);
}

// Only the unwinder that has made a context can read it.
static void context_clauses_read(const struct link_map *unwinder, struct _Unwind_Context *context,
                                 struct clauses *clauses)
{
    typedef uint64_t getter(struct _Unwind_Context *);
    getter *table = (getter *)symbol_in(unwinder, "_Unwind_GetLanguageSpecificData").address;
    getter *start = (getter *)symbol_in(unwinder, "_Unwind_GetRegionStart").address;
    getter *place = (getter *)symbol_in(unwinder, "_Unwind_GetIP").address;
    clauses->count = 0;
    if (table && start && place)
        clauses_read((const uint8_t *)table(context), place(context) - 1 - start(context), clauses);
}

static __attribute__((noinline)) enum handler_sort handler_judge(struct _Unwind_Context *context, struct call_site site)
{
    const struct link_map *unwinder = module_at((const void *)site.return_address);
    struct clauses clauses = {0};
    if (unwinder)
        context_clauses_read(unwinder, context, &clauses);
    return handler_sort_of(&clauses);
}

static void handler_see(const void *unwinding, const void *object, struct _Unwind_Context *context,
                        struct call_site site)
{
    static uint64_t known[KNOWN_HANDLERS];
    uint64_t pad = *(const uint64_t *)((const char *)unwinding - CXX_LANDING_PAD_BELOW);
    uint64_t key = (pad ^ faultline_private_services.process->modules_epoch << 48) << SORT_BITS;
    uint64_t *slot = &known[pad % KNOWN_HANDLERS], entry = __atomic_load_n(slot, __ATOMIC_RELAXED);
    if (!pad) // the program is about to be terminated
        return;
    if (reported && !thrown_object_in_hand())
        reported = NULL;
    if ((entry & ~(uint64_t)SORT_MASK) != key)
        __atomic_store_n(slot, entry = key | handler_judge(context, site), __ATOMIC_RELAXED);
    bool is_described = (entry & SORT_MASK) == HANDLER_MAY_DESCRIBE && caught.object == object;
    if ((entry & SORT_MASK) == HANDLER_FAILS_TEST ||
        (is_described && doctest_assertion_has_failed(caught.stack_pointer)))
        failure_report(WIRE_CAUGHT_BY_TEST, object, site);
}

EXPORT _Unwind_Reason_Code __gxx_personality_v0(int version, _Unwind_Action actions, uint64_t class,
                                                struct _Unwind_Exception *unwinding, struct _Unwind_Context *context);
_Unwind_Reason_Code __gxx_personality_v0(int version, _Unwind_Action actions, uint64_t class,
                                         struct _Unwind_Exception *unwinding, struct _Unwind_Context *context)
{
    _Unwind_Reason_Code result = NEXT(__gxx_personality_v0)(version, actions, class, unwinding, context);
    // Of another runtime's exception, the header is not filled in.
    const void *object = result == _URC_HANDLER_FOUND ? thrown_object(unwinding) : NULL;
    if (object)
        handler_see(unwinding, object, context, CALL_SITE);
    return result;
}

EXPORT void *__cxa_begin_catch(void *unwinding);
void *__cxa_begin_catch(void *unwinding)
{
    struct call_site site = CALL_SITE;
    const void *object = thrown_object(unwinding);
    if (object) {
        caught.object = object;
        caught.stack_pointer = site.stack_pointer;
        main_catch_note(object, site);
    }
    return NEXT(__cxa_begin_catch)(unwinding);
}

struct search {
    const struct link_map *unwinder;
    bool is_found;
};

static _Unwind_Reason_Code googletest_seek(struct _Unwind_Context *context, void *argument)
{
    struct search *search = argument;
    struct clauses clauses;
    context_clauses_read(search->unwinder, context, &clauses);
    search->is_found = handler_is_googletests(&clauses);
    return search->is_found ? _URC_END_OF_STACK : _URC_NO_REASON;
}

static bool is_inside_googletest(void)
{
    __typeof__(&_Unwind_Backtrace) walk = symbol_next_lasting("_Unwind_Backtrace");
    struct search search = {walk ? module_at((const void *)walk) : NULL, false};
    if (search.unwinder)
        walk(googletest_seek, &search);
    return search.is_found;
}

// EXPECT_NO_THROW and EXPECT_THROW catch in the test's own code. They spell the type only of a wrong exception.
// Sanitizers probe for this function, so it has a hidden version.
ONLY_IN_VERSION(__cxa_demangle, "CXXABI_1.3");
EXPORT char *__cxa_demangle(const char *name, char *buffer, size_t *size, int *status);
char *__cxa_demangle(const char *name, char *buffer, size_t *size, int *status)
{
    static uint64_t caller_outside_tests;
    struct call_site site = CALL_SITE;
    const void *object = caught.object && site.return_address != caller_outside_tests ? thrown_object_in_hand() : NULL;
    if (object && name == thrown_type_name(object)) {
        if (is_inside_googletest())
            failure_report(WIRE_DEMANGLED_IN_TEST, object, site);
        else
            caller_outside_tests = site.return_address;
    }
    return NEXT(__cxa_demangle)(name, buffer, size, status);
}

// Where the program has no C++ runtime, its plugins may bring several, and each must get its own.
__attribute__((constructor)) static void unneeded_exports_withdraw(void)
{
    symbol_withdraw_if_alone("__gxx_personality_v0", PROT_READ);
    symbol_withdraw_if_alone("__cxa_begin_catch", PROT_READ);
    symbol_withdraw_if_alone("__cxa_demangle", PROT_READ);
}
