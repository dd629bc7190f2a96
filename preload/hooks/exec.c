// A new program inherits the kernel's signal mask, which must then be the whole of it.
#include "preload/crash/signals.h"
#include "preload/crash/symbol.h"
#include "preload/hooks/before.h"

#include <alloca.h>
#include <pthread.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define WITH_WHOLE_MASK(call)                                                                                          \
    ({                                                                                                                 \
        bool is_hiding = signal_thread()->hidden;                                                                      \
        signal_mask_reveal();                                                                                          \
        __auto_type result = (call);                                                                                   \
        if (is_hiding)                                                                                                 \
            signal_mask_conceal();                                                                                     \
        result;                                                                                                        \
    })

EXPORT int execve(const char *path, char *const arguments[], char *const environment[])
{
    return WITH_WHOLE_MASK(NEXT(execve)(path, arguments, environment));
}

EXPORT int execv(const char *path, char *const arguments[])
{
    return WITH_WHOLE_MASK(NEXT(execv)(path, arguments));
}

EXPORT int execvp(const char *file, char *const arguments[])
{
    return WITH_WHOLE_MASK(NEXT(execvp)(file, arguments));
}

EXPORT int execvpe(const char *file, char *const arguments[], char *const environment[])
{
    return WITH_WHOLE_MASK(NEXT(execvpe)(file, arguments, environment));
}

EXPORT int fexecve(int file, char *const arguments[], char *const environment[])
{
    return WITH_WHOLE_MASK(NEXT(fexecve)(file, arguments, environment));
}

EXPORT int execveat(int folder, const char *path, char *const arguments[], char *const environment[], int flags)
{
    return WITH_WHOLE_MASK(NEXT(execveat)(folder, path, arguments, environment, flags));
}

EXPORT int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                       const posix_spawnattr_t *attributes, char *const arguments[], char *const environment[])
{
    return WITH_WHOLE_MASK(NEXT(posix_spawn)(pid, path, actions, attributes, arguments, environment));
}

EXPORT int posix_spawnp(pid_t *pid, const char *file, const posix_spawn_file_actions_t *actions,
                        const posix_spawnattr_t *attributes, char *const arguments[], char *const environment[])
{
    return WITH_WHOLE_MASK(NEXT(posix_spawnp)(pid, file, actions, attributes, arguments, environment));
}

EXPORT int system(const char *command)
{
    return WITH_WHOLE_MASK(NEXT(system)(command));
}

EXPORT FILE *popen(const char *command, const char *mode)
{
    return WITH_WHOLE_MASK(NEXT(popen)(command, mode));
}

// A variadic call cannot be passed on, so these go to their vector kin. `rest` is left after the closing NULL.
#define ARGUMENTS_GATHER(first, rest)                                                                                  \
    ({                                                                                                                 \
        size_t count = 1;                                                                                              \
        va_start(rest, first);                                                                                         \
        while (va_arg(rest, char *))                                                                                   \
            count++;                                                                                                   \
        va_end(rest);                                                                                                  \
        char **vector = alloca((count + 1) * sizeof *vector);                                                          \
        vector[0] = (char *)(first);                                                                                   \
        va_start(rest, first);                                                                                         \
        for (size_t i = 1; i <= count; i++)                                                                            \
            vector[i] = va_arg(rest, char *);                                                                          \
        vector;                                                                                                        \
    })

EXPORT int execl(const char *path, const char *first, ...)
{
    va_list rest;
    char **arguments = ARGUMENTS_GATHER(first, rest);
    va_end(rest);
    return WITH_WHOLE_MASK(NEXT(execv)(path, arguments));
}

EXPORT int execlp(const char *file, const char *first, ...)
{
    va_list rest;
    char **arguments = ARGUMENTS_GATHER(first, rest);
    va_end(rest);
    return WITH_WHOLE_MASK(NEXT(execvp)(file, arguments));
}

EXPORT int execle(const char *path, const char *first, ...)
{
    va_list rest;
    char **arguments = ARGUMENTS_GATHER(first, rest), **environment = va_arg(rest, char **);
    va_end(rest);
    return WITH_WHOLE_MASK(NEXT(execve)(path, arguments, environment));
}

// A child forked after a vfork, with no hook in between, must not take itself for the vforked one.
static void vfork_forget(void)
{
    signal_in_vfork_child();
}

BEFORE(vfork)
{
    static bool watches_fork;
    if (!__atomic_exchange_n(&watches_fork, true, __ATOMIC_RELAXED))
        pthread_atfork(vfork_forget, NULL, NULL);
    struct signal_thread *thread = signal_thread();
    if (!thread->vfork_parent) {
        thread->hidden_before_vfork = thread->hidden;
        thread->vfork_parent = (int)SYS(getpid);
    }
    return NEXT_ADDRESS("vfork");
}
