#include "core/report/allocator.h"

#include "core/base/text.h"

unsigned allocator_role(const char *function)
{
    static const struct {
        const char *functions;
        unsigned role;
    } roles[] = {
        {"malloc calloc aligned_alloc memalign valloc pvalloc", ALLOCATOR_GIVES | ALLOCATOR_MAY_GIVE_NULL},
        {"posix_memalign", ALLOCATOR_GIVES},
        {"realloc reallocarray", ALLOCATOR_GIVES | ALLOCATOR_MAY_GIVE_NULL | ALLOCATOR_TAKES},
        {"free cfree", ALLOCATOR_TAKES},
        {"_int_malloc _int_free _int_realloc malloc_printerr malloc_consolidate munmap_chunk unlink_chunk sysmalloc "
         "tcache_get",
         ALLOCATOR_INNER},
    };
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (text_among(function, roles[i].functions))
            return roles[i].role;
    if (text_starts(function, "operator new"))
        return ALLOCATOR_GIVES;
    return text_starts(function, "operator delete") ? ALLOCATOR_TAKES : 0;
}
