// The calls that start a program. It inherits the kernel's mask, so that must be the true one; and `faultline run` is
// told what it is, in case it dies with no report.
#include "preload/crash/notice.h"
#include "preload/crash/symbol.h"
#include "preload/hooks/before.h"
#include "preload/hooks/environment.h"
#include "preload/hooks/hooks.h"
#include "preload/hooks/program.h"

#include <alloca.h>
#include <spawn.h>
#include <stdarg.h>
#include <unistd.h>

// Each of the calls takes up to six words, so one signature forwards them all.
typedef long start_call(long, long, long, long, long, long);

struct words {
    long at[6];
};

enum start_form { IS_OPAQUE = 0, IS_EXEC = 1, IS_SPAWN = 2, TAKES_ENVIRONMENT = 4, SEARCHES = 8 };

// Where the words of a spawn are. An exec has its file, arguments and environment first.
enum { SPAWN_PID, SPAWN_FILE, SPAWN_ACTIONS, SPAWN_ARGUMENTS = 4, SPAWN_ENVIRONMENT };

static long words_forward(start_call *next, const struct words *words)
{
    return next(words->at[0], words->at[1], words->at[2], words->at[3], words->at[4], words->at[5]);
}

static long exec_tell(start_call *next, struct words words, enum start_form form)
{
    struct program program = {(const char *)words.at[0], (char **)words.at[1],
                              form & TAKES_ENVIRONMENT ? (char **)words.at[2] : environ, form & SEARCHES, NULL};
    struct wire_notice notice;
    enum program_fitness fitness = program_describe(&program, &notice);
    if (fitness == PROGRAM_IS_MISSING)
        return words_forward(next, &words);
    if (fitness == PROGRAM_WOULD_REFUSE_SHIM) { // its loader would print an error
        char **room = alloca(environment_copy_words(program.environment) * sizeof *room);
        words.at[2] = (long)environment_without_shim(program.environment, room);
        next = form & SEARCHES ? NEXT_ADDRESS("execvpe") : NEXT_ADDRESS("execve");
    }
    handler_exit_precede(CALL_SITE, WIRE_NO_STATUS);
    notice_send(&notice);
    long result = words_forward(next, &words);
    program_describe_self(&notice);
    notice_send(&notice);
    return result;
}

// The folder that the child changes to: NULL for none, and "" if that is not known. glibc's actions have had this
// layout ever since they could do that.
static const char *actions_folder(const posix_spawn_file_actions_t *actions)
{
    enum { CHANGES_BY_PATH = 3, CHANGES_BY_DESCRIPTOR };
    const struct {
        int sort;
        const char *path;
        uint64_t rest[2];
    } *list = actions ? (const void *)actions->__actions : NULL;
    const char *folder = NULL;
    for (int i = 0; list && i < actions->__used; i++)
        if (list[i].sort == CHANGES_BY_PATH || list[i].sort == CHANGES_BY_DESCRIPTOR)
            folder = list[i].sort == CHANGES_BY_PATH && !folder ? list[i].path : "";
    return folder;
}

static long spawn_tell(start_call *next, struct words words, enum start_form form)
{
    struct program program = {(const char *)words.at[SPAWN_FILE], (char **)words.at[SPAWN_ARGUMENTS],
                              (char **)words.at[SPAWN_ENVIRONMENT], form & SEARCHES,
                              actions_folder((void *)words.at[SPAWN_ACTIONS])};
    struct wire_notice notice;
    enum program_fitness fitness = program_describe(&program, &notice);
    if (fitness == PROGRAM_WOULD_REFUSE_SHIM) {
        char **room = alloca(environment_copy_words(program.environment) * sizeof *room);
        words.at[SPAWN_ENVIRONMENT] = (long)environment_without_shim(program.environment, room);
    }
    int own_pid = 0, *pid = words.at[SPAWN_PID] ? (int *)words.at[SPAWN_PID] : &own_pid;
    words.at[SPAWN_PID] = (long)pid;
    long result = words_forward(next, &words);
    if ((int)result == 0 && fitness != PROGRAM_IS_MISSING) {
        notice.parent = notice.pid;
        notice.pid = *pid;
        notice_send(&notice);
    }
    return result;
}

static __attribute__((noinline)) long start_forward(start_call *next, struct words words, enum start_form form,
                                                    bool was_open)
{
    long result;
    if (form == IS_OPAQUE || !is_under_run())
        result = words_forward(next, &words);
    else
        result = (form & IS_EXEC ? exec_tell : spawn_tell)(next, words, form);
    if (was_open)
        mask_open();
    return result;
}

#define STARTS_PROGRAM(name, form)                                                                                     \
    EXPORT start_call hook_##name __asm__(#name);                                                                      \
    long hook_##name(long a, long b, long c, long d, long e, long f)                                                   \
    {                                                                                                                  \
        start_call *next = NEXT_ADDRESS(#name);                                                                        \
        bool was_open = mask_close();                                                                                  \
        if (!was_open && !is_under_run())                                                                              \
            return next(a, b, c, d, e, f);                                                                             \
        return start_forward(next, (struct words){{a, b, c, d, e, f}}, form, was_open);                                \
    }

STARTS_PROGRAM(execv, IS_EXEC)
STARTS_PROGRAM(execve, IS_EXEC | TAKES_ENVIRONMENT)
STARTS_PROGRAM(execvp, IS_EXEC | SEARCHES)
STARTS_PROGRAM(execvpe, IS_EXEC | TAKES_ENVIRONMENT | SEARCHES)
STARTS_PROGRAM(posix_spawn, IS_SPAWN)
STARTS_PROGRAM(posix_spawnp, IS_SPAWN | SEARCHES)
STARTS_PROGRAM(fexecve, IS_OPAQUE)
STARTS_PROGRAM(popen, IS_OPAQUE)
STARTS_PROGRAM(wordexp, IS_OPAQUE)
STARTS_PROGRAM(execveat, IS_OPAQUE)
STARTS_PROGRAM(pidfd_spawn, IS_OPAQUE)
STARTS_PROGRAM(pidfd_spawnp, IS_OPAQUE)
ONLY_IN_VERSION(execveat, "GLIBC_2.34");
ONLY_IN_VERSION(pidfd_spawn, "GLIBC_2.39");
ONLY_IN_VERSION(pidfd_spawnp, "GLIBC_2.39");

static int list_exec(start_call *next, enum start_form form, const char *file, const char *first, va_list rest)
{
    size_t count = 1;
    va_list counting;
    va_copy(counting, rest);
    for (const char *word = first; word; word = va_arg(counting, const char *))
        count++;
    va_end(counting);
    const char **arguments = alloca(count * sizeof *arguments);
    for (size_t i = 0; i < count; i++)
        arguments[i] = i ? va_arg(rest, const char *) : first;
    char **environment = form & TAKES_ENVIRONMENT ? va_arg(rest, char **) : NULL;
    return (int)exec_tell(next, (struct words){{(long)file, (long)arguments, (long)environment}}, form);
}

// Under `run`, the forms with a list become those with an array, as they would inside libc.
#define EXECS_LIST(name, array_name, form)                                                                             \
    static int name##_as_array(const char *file, const char *first, ...)                                               \
    {                                                                                                                  \
        va_list rest;                                                                                                  \
        va_start(rest, first);                                                                                         \
        int result = list_exec((start_call *)symbol_in_libc(array_name).address, form, file, first, rest);             \
        va_end(rest);                                                                                                  \
        return result;                                                                                                 \
    }                                                                                                                  \
    BEFORE(name)                                                                                                       \
    {                                                                                                                  \
        mask_close();                                                                                                  \
        altstack_catch_up();                                                                                           \
        void *next = NEXT_ADDRESS(#name);                                                                              \
        return is_under_run() && (uint64_t)next == symbol_in_libc(#name).address ? (void *)name##_as_array : next;     \
    }

EXECS_LIST(execl, "execv", IS_EXEC)
EXECS_LIST(execle, "execve", IS_EXEC | TAKES_ENVIRONMENT)
EXECS_LIST(execlp, "execvp", IS_EXEC | SEARCHES)
