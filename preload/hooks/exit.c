// Tells `faultline run` that a slow process ended by itself. Most kernels tell only a parent how a process ended.
#include "preload/crash/startup.h"
#include "preload/crash/symbol.h"
#include "preload/wire/protocol.h"

#include <limits.h>
#include <unistd.h>

__attribute__((destructor)) static void suspicion_clear(void)
{
    const char *folder = startup_variable(RUN_SUSPECTS_VARIABLE);
    if (!folder)
        return;
    char text[PATH_MAX / 8];
    struct line path = LINE_IN(text);
    line_add(&path, folder);
    line_add(&path, "/");
    line_add_number(&path, (uint64_t)SYS(getpid), 10, 1);
    SYS(unlink, text);
}

EXPORT void _exit(int status)
{
    suspicion_clear();
    NEXT(_exit)(status);
    __builtin_unreachable();
}
