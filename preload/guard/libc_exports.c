#include "preload/guard/libc_exports.h"

#include "preload/crash/symbol.h"
#include "preload/heap/allocator.h"

void libc_exports_redirect(void)
{
    static const char *const names[] = {"free", "realloc", "malloc_usable_size"};
    const void *const next[] = {allocator_free(), allocator_realloc(), allocator_size()};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (symbol_in_libc(names[i]).address == (uint64_t)next[i])
            symbol_redirect(module_at(next[i]), names[i], symbol_in(module_self(), names[i]).address);
}
