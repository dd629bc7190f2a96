// C++'s own new and delete call malloc and free, and are seen there. Those of a replacement allocator do not.
#include "preload/crash/symbol.h"
#include "preload/crash/sys.h"
#include "preload/heap/guard.h"
#include "preload/heap/history.h"

#include <stdlib.h>
#include <sys/mman.h>

// clang-format off
#define EACH_NEW(apply) \
    apply(_Znwm) apply(_ZnwmRKSt9nothrow_t) apply(_ZnwmSt11align_val_t) apply(_ZnwmSt11align_val_tRKSt9nothrow_t) \
    apply(_Znam) apply(_ZnamRKSt9nothrow_t) apply(_ZnamSt11align_val_t) apply(_ZnamSt11align_val_tRKSt9nothrow_t)
#define EACH_DELETE(apply) \
    apply(_ZdlPv) apply(_ZdlPvRKSt9nothrow_t) apply(_ZdlPvSt11align_val_t) apply(_ZdlPvSt11align_val_tRKSt9nothrow_t) \
    apply(_ZdaPv) apply(_ZdaPvRKSt9nothrow_t) apply(_ZdaPvSt11align_val_t) apply(_ZdaPvSt11align_val_tRKSt9nothrow_t) \
    apply(_ZdlPvm) apply(_ZdlPvmSt11align_val_t) apply(_ZdaPvm) apply(_ZdaPvmSt11align_val_t)
// clang-format on

struct operator_target {
    void *address;
    bool is_allocators_own;
};

static struct operator_target operator_next(struct operator_target *known, const char *name)
{
    void *address = __atomic_load_n(&known->address, __ATOMIC_ACQUIRE), *lasting = NULL;
    if (!address) {
        address = symbol_next(name, &lasting);
        known->is_allocators_own = module_at(address) == module_at((const void *)NEXT(malloc));
        __atomic_store_n(&known->address, lasting, __ATOMIC_RELEASE);
    }
    return (struct operator_target){address, known->is_allocators_own};
}

static bool takes_alignment(const char *name)
{
    return name[sizeof "_Znwm" - 1] == 'S'; // std::align_val_t
}

// Every form passes up to three words in registers, so one signature forwards them all.
#define NEW(name)                                                                                                      \
    EXPORT void *hook_##name(size_t size, size_t second, size_t third) __asm__(#name);                                 \
    void *hook_##name(size_t size, size_t second, size_t third)                                                        \
    {                                                                                                                  \
        static struct operator_target known;                                                                           \
        struct operator_target next = operator_next(&known, #name);                                                    \
        __typeof__(&hook_##name) call = next.address;                                                                  \
        if (!next.is_allocators_own)                                                                                   \
            return call(size, second, third);                                                                          \
        return ALLOCATE(size, takes_alignment(#name) ? second : 0, call(size, second, third));                         \
    }

#define DELETE(name)                                                                                                   \
    EXPORT void hook_##name(void *block, size_t second, size_t third) __asm__(#name);                                  \
    void hook_##name(void *block, size_t second, size_t third)                                                         \
    {                                                                                                                  \
        static struct operator_target known;                                                                           \
        struct operator_target next = operator_next(&known, #name);                                                    \
        __typeof__(&hook_##name) call = next.address;                                                                  \
        if (!next.is_allocators_own) {                                                                                 \
            call(block, second, third);                                                                                \
            return;                                                                                                    \
        }                                                                                                              \
        uint64_t stack = history_stack(CALL_SITE);                                                                     \
        if (is_guarded(block)) {                                                                                       \
            guard_free(block, stack);                                                                                  \
            return;                                                                                                    \
        }                                                                                                              \
        struct release release = history_release_begin(block);                                                         \
        call(block, second, third);                                                                                    \
        history_release_end(release, stack);                                                                           \
    }

EACH_NEW(NEW)
EACH_DELETE(DELETE)

__attribute__((constructor)) static void unneeded_exports_withdraw(void)
{
#define WITHDRAW(name) symbol_withdraw_if_alone(#name, PROT_READ);
    EACH_NEW(WITHDRAW)
    EACH_DELETE(WITHDRAW)
}
