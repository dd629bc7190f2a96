// A limit on memory counts the history's table, so that goes before the program sets one.
#include "preload/crash/symbol.h"
#include "preload/crash/sys.h"
#include "preload/heap/history.h"

#include <sys/mman.h>
#include <sys/resource.h>

static void limit_precede(int pid, int resource, const struct rlimit *limit)
{
    if ((resource == RLIMIT_AS || resource == RLIMIT_DATA) && (!pid || pid == SYS(getpid)) &&
        sys_readable((uint64_t)limit) && limit->rlim_cur != RLIM_INFINITY)
        history_end();
}

#define SETS_LIMIT(name)                                                                                               \
    EXPORT int hook_##name(int resource, const struct rlimit *limit) __asm__(#name);                                   \
    int hook_##name(int resource, const struct rlimit *limit)                                                          \
    {                                                                                                                  \
        limit_precede(0, resource, limit);                                                                             \
        return ((__typeof__(&hook_##name))NEXT_ADDRESS(#name))(resource, limit);                                       \
    }

#define SETS_ANY_LIMIT(name)                                                                                           \
    EXPORT int hook_##name(int pid, int resource, const struct rlimit *limit, struct rlimit *old) __asm__(#name);      \
    int hook_##name(int pid, int resource, const struct rlimit *limit, struct rlimit *old)                             \
    {                                                                                                                  \
        limit_precede(pid, resource, limit);                                                                           \
        return ((__typeof__(&hook_##name))NEXT_ADDRESS(#name))(pid, resource, limit, old);                             \
    }

SETS_LIMIT(setrlimit)
SETS_LIMIT(setrlimit64)
SETS_ANY_LIMIT(prlimit)
SETS_ANY_LIMIT(prlimit64)

// All that is mapped counts against the limit on locked memory.
EXPORT int mlockall(int flags)
{
    history_end();
    return NEXT(mlockall)(flags);
}
