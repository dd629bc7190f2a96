// perror, the error, err and warn families, and exit. libc does the printing, first, so output stays as it was.
#include "preload/crash/symbol.h"
#include "preload/errors/cxx/main_catch.h"
#include "preload/errors/errors.h"
#include "preload/errors/python/python.h"

#include <err.h>
#include <errno.h>
#include <error.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wformat-nonliteral" // the formats are the program's
#pragma weak error_message_count                     // musl has none, and ignores the hooks that use it

enum { MESSAGE_MAX = 1024, NO_ERRNO = -1 };

// Libraries have functions and variables of their own called error, err or warn. A hidden symbol version takes only
// the calls that were linked against libc's.
#define HOOK(type, name, ...)                                                                                          \
    __asm__(".symver hook_" #name ", " #name "@" FIRST_LIBC_VERSION);                                                  \
    EXPORT type hook_##name(__VA_ARGS__);                                                                              \
    type hook_##name(__VA_ARGS__)
#define LIBC(function) ((__typeof__(&(function)))symbol_in_libc(#function).address)

bool is_failing;
static long own_pid;

static void own_pid_note(void)
{
    if (faultline_private_services.is_wanted("FAULTLINE_ERRORS"))
        own_pid = SYS(getpid);
}

__attribute__((constructor)) static void fork_watch(void)
{
    own_pid_note();
    if (__register_atfork)
        __register_atfork(NULL, NULL, own_pid_note, NULL);
}

bool is_reporting(void)
{
    return faultline_private_services.is_wanted("FAULTLINE_ERRORS") && (!own_pid || own_pid == SYS(getpid));
}

static void exit_after_message(int status)
{
    is_failing |= (status & 0xff) && is_reporting();
    LIBC(exit)(status);
}

static void report(const char *function, const char *message, int error_number, int status, struct call_site site)
{
    if (!is_reporting())
        return;
    struct failed_call *failed = &failed_call;
    struct wire_error error = {.function = (uint64_t)function,
                               .message = (uint64_t)message,
                               .error_number = error_number > 0 ? error_number : 0,
                               .exit_status = status & 0xff};
    if (failed->form && failed->error_number == error_number && (message || failed->explains_exit)) {
        error.failed_call = (uint64_t)failed->form;
        error.failed_path = (uint64_t)failed->path;
        failed->form = NULL; // a later error with this errno may come from a call that we do not see
    }
    faultline_private_services.error_report(error, site);
}

HOOK(void, perror, const char *text)
{
    int error_number = errno;
    NEXT(perror)(text);
    report("perror", text ? text : "", error_number, 0, CALL_SITE);
}

// `status` is 0 for warn and warnx, and also for err(0, …).
static void warn_report(const char *function, bool has_errno, int status, struct call_site site, const char *format,
                        va_list arguments)
{
    int error_number = errno;
    char text[MESSAGE_MAX] = "";
    va_list copy;
    va_copy(copy, arguments);
    if (format)
        vsnprintf(text, sizeof text, format, copy);
    va_end(copy);
    errno = error_number;
    (has_errno ? LIBC(vwarn) : LIBC(vwarnx))(format, arguments);
    report(function, text, has_errno ? error_number : NO_ERRNO, status, site);
}

// Both forms of one function. `...` is its parameters, and `finish` what follows the message.
#define MESSAGE_HOOKS(name, has_errno, status, finish, ...)                                                            \
    HOOK(void, v##name, __VA_ARGS__, va_list arguments)                                                                \
    {                                                                                                                  \
        warn_report("v" #name, has_errno, status, CALL_SITE, format, arguments);                                       \
        finish;                                                                                                        \
    }                                                                                                                  \
    HOOK(void, name, __VA_ARGS__, ...)                                                                                 \
    {                                                                                                                  \
        va_list arguments;                                                                                             \
        va_start(arguments, format);                                                                                   \
        warn_report(#name, has_errno, status, CALL_SITE, format, arguments);                                           \
        va_end(arguments);                                                                                             \
        finish;                                                                                                        \
    }

MESSAGE_HOOKS(warn, true, 0, return, const char *format)
MESSAGE_HOOKS(warnx, false, 0, return, const char *format)
MESSAGE_HOOKS(err, true, status, exit_after_message(status), int status, const char *format)
MESSAGE_HOOKS(errx, false, status, exit_after_message(status), int status, const char *format)

struct error_call {
    int status, error_number;
    bool has_place;
    const char *file;
    unsigned line;
};

// A format that prints `text`, NULs and all, when its one argument is 0. The caller frees it.
static char *format_for(const char *text, size_t length)
{
    char *format = malloc(length * strlen("%1$c") + 1), *end = format;
    for (size_t i = 0; format && i < length; i++)
        end = stpcpy(end, !text[i] ? "%1$c" : (text[i] == '%' ? "%%" : (char[]){text[i], '\0'}));
    return format;
}

// libc has no va_list form of these, so it gets the finished text.
static void error_forward(struct error_call call, struct call_site site, const char *format, va_list arguments)
{
    int saved = errno;
    char short_text[MESSAGE_MAX] = "", *long_text = NULL;
    va_list copy;
    va_copy(copy, arguments);
    int length = vsnprintf(short_text, sizeof short_text, format, copy);
    va_end(copy);
    errno = saved;
    if (length >= MESSAGE_MAX && vasprintf(&long_text, format, arguments) < 0) {
        long_text = NULL;
        length = MESSAGE_MAX - 1;
    }
    const char *text = long_text ? long_text : short_text;
    char *with_nuls = (int)strlen(text) < length ? format_for(text, (size_t)length) : NULL;
    const char *pattern = with_nuls ? with_nuls : "%s", *argument = with_nuls ? NULL : text;
    errno = saved;
    unsigned printed_before = error_message_count;
    if (call.has_place)
        LIBC(error_at_line)(0, call.error_number, call.file, call.line, pattern, argument);
    else
        LIBC(error)(0, call.error_number, pattern, argument);
    free(with_nuls);
    free(long_text);
    // error_one_per_line dropped it, and then libc does not exit either.
    if (call.has_place && error_message_count == printed_before)
        return;
    report(call.has_place ? "error_at_line" : "error", short_text, call.error_number, call.status, site);
    if (call.status)
        exit_after_message(call.status);
}

HOOK(void, error, int status, int error_number, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_forward((struct error_call){status, error_number, false, NULL, 0}, CALL_SITE, format, arguments);
    va_end(arguments);
}

HOOK(void, error_at_line, int status, int error_number, const char *file, unsigned line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_forward((struct error_call){status, error_number, true, file, line}, CALL_SITE, format, arguments);
    va_end(arguments);
}

static void exit_report(const char *function, int status, struct call_site site)
{
    if (!(status & 0xff) || is_failing || !is_reporting())
        return;
    int error_number = errno;
    if (!python_is_exiting() && !main_catch_report(status, site))
        report(function, NULL, error_number, status, site);
    is_failing = true;
}

// The shim has these too, and in looking for the next one would pass over a hidden version.
EXPORT void exit(int status)
{
    exit_report("exit", status, CALL_SITE);
    NEXT(exit)(status);
    __builtin_unreachable();
}

#define SUDDEN_EXIT(name)                                                                                              \
    EXPORT void name(int status)                                                                                       \
    {                                                                                                                  \
        exit_report(#name, status, CALL_SITE);                                                                         \
        faultline_private_services.error_counts_flush();                                                               \
        NEXT(name)(status);                                                                                            \
        __builtin_unreachable();                                                                                       \
    }

SUDDEN_EXIT(_exit)
SUDDEN_EXIT(_Exit)
