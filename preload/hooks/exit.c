// The ordinary ways out of a process.
#include "preload/crash/fatal.h"
#include "preload/crash/startup.h"
#include "preload/crash/symbol.h"
#include "preload/hooks/before.h"
#include "preload/wire/protocol.h"

#include <limits.h>

// Tells `faultline run` that a slow process ended by itself. Most kernels tell only a parent how a process ended.
static void suspicion_clear(void)
{
    const char *folder = startup.enabled ? startup_variable(RUN_SUSPECTS_VARIABLE) : NULL;
    if (!folder)
        return;
    char text[PATH_MAX / 8];
    struct line path = LINE_IN(text);
    line_add(&path, folder);
    line_add(&path, "/");
    line_add_number(&path, (uint64_t)SYS(getpid), 10, 1);
    SYS_UNLINK(text);
}

// A thread that a crash could not stop must not turn it into an exit.
__attribute__((destructor)) static void exit_precede(void)
{
    fatal_await();
    suspicion_clear();
}

BEFORE(_exit)
{
    exit_precede();
    return NEXT_ADDRESS("_exit");
}

BEFORE(_Exit)
{
    exit_precede();
    return NEXT_ADDRESS("_Exit");
}
