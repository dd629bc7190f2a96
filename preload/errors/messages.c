// perror, the error, err and warn families, and exit. libc does the printing, first, so output stays as it was.
#include "preload/crash/symbol.h"
#include "preload/errors/errors.h"

#include <err.h>
#include <errno.h>
#include <error.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MESSAGE_MAX = 1024, SAME_ERROR_MS = 1000, NO_ERRNO = -1 };

// Libraries have functions and variables of their own called error, err or warn. A hidden symbol version takes only
// the calls that were linked against libc's.
#define HOOK(type, name, ...)                                                                                          \
    __asm__(".symver hook_" #name ", " #name "@GLIBC_2.2.5");                                                          \
    EXPORT type hook_##name(__VA_ARGS__);                                                                              \
    type hook_##name(__VA_ARGS__)
#define LIBC(function) ((__typeof__(&(function)))symbol_in_libc(#function).address)

static int64_t now_ms(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void report(const char *function, const char *message, int error_number, int status, struct call_site site)
{
    if (!faultline_private_services.is_wanted("FAULTLINE_ERRORS"))
        return;
    const struct failed_call *failed = &error_thread.failed;
    struct wire_error error = {
        .function = (uint64_t)function, .message = (uint64_t)message, .exit_status = status & 0xff};
    if (failed->name && failed->error_number == error_number && (message || failed->is_latest)) {
        error.failed_call = (uint64_t)failed->name;
        error.failed_path = (uint64_t)failed->path;
        error.error_number = error_number;
    }
    faultline_private_services.error_report(error, site);
}

static void message_report(const char *function, const char *text, int error_number, int status, struct call_site site)
{
    int saved = errno;
    char message[MESSAGE_MAX];
    const char *cause = error_number > 0 ? strerrordesc_np(error_number) : NULL;
    snprintf(message, sizeof message, "%s%s%s", text, *text && cause ? ": " : "", cause ? cause : "");
    report(function, message, error_number, status, site);
    error_thread.has_fresh_message = true;
    error_thread.message_time_ms = now_ms();
    errno = saved;
}

HOOK(void, perror, const char *text)
{
    int error_number = errno;
    NEXT(perror)(text);
    message_report("perror", text ? text : "", error_number, 0, CALL_SITE);
}

// `status` is 0 for warn and warnx, and also for err(0, …).
__attribute__((format(printf, 5, 0))) static void warn_report(const char *function, bool has_errno, int status,
                                                              struct call_site site, const char *format,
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
    message_report(function, text, has_errno ? error_number : NO_ERRNO, status, site);
}

#define WARN_HOOKS(name, has_errno)                                                                                    \
    __attribute__((format(printf, 1, 0))) void hook_v##name(const char *, va_list) EXPORT;                             \
    HOOK(void, v##name, const char *format, va_list arguments)                                                         \
    {                                                                                                                  \
        warn_report("v" #name, has_errno, 0, CALL_SITE, format, arguments);                                            \
    }                                                                                                                  \
    __attribute__((format(printf, 1, 2))) void hook_##name(const char *, ...) EXPORT;                                  \
    HOOK(void, name, const char *format, ...)                                                                          \
    {                                                                                                                  \
        va_list arguments;                                                                                             \
        va_start(arguments, format);                                                                                   \
        warn_report(#name, has_errno, 0, CALL_SITE, format, arguments);                                                \
        va_end(arguments);                                                                                             \
    }

#define ERR_HOOKS(name, has_errno)                                                                                     \
    __attribute__((format(printf, 2, 0))) void hook_v##name(int, const char *, va_list) EXPORT;                        \
    HOOK(void, v##name, int status, const char *format, va_list arguments)                                             \
    {                                                                                                                  \
        warn_report("v" #name, has_errno, status, CALL_SITE, format, arguments);                                       \
        LIBC(exit)(status);                                                                                            \
    }                                                                                                                  \
    __attribute__((format(printf, 2, 3))) void hook_##name(int, const char *, ...) EXPORT;                             \
    HOOK(void, name, int status, const char *format, ...)                                                              \
    {                                                                                                                  \
        va_list arguments;                                                                                             \
        va_start(arguments, format);                                                                                   \
        warn_report(#name, has_errno, status, CALL_SITE, format, arguments);                                           \
        va_end(arguments);                                                                                             \
        LIBC(exit)(status);                                                                                            \
    }

WARN_HOOKS(warn, true)
WARN_HOOKS(warnx, false)
ERR_HOOKS(err, true)
ERR_HOOKS(errx, false)

struct error_call {
    int status, error_number;
    bool has_place;
    const char *file;
    unsigned line;
};

// libc has no va_list form of these, so it gets the finished text.
__attribute__((format(printf, 3, 0))) static void error_forward(struct error_call call, struct call_site site,
                                                                const char *format, va_list arguments)
{
    int saved = errno;
    char short_text[MESSAGE_MAX], *long_text = NULL;
    va_list copy;
    va_copy(copy, arguments);
    if (vsnprintf(short_text, sizeof short_text, format, copy) >= (int)sizeof short_text &&
        vasprintf(&long_text, format, arguments) < 0)
        long_text = NULL;
    va_end(copy);
    errno = saved;
    unsigned printed_before = error_message_count;
    if (call.has_place)
        LIBC(error_at_line)(0, call.error_number, call.file, call.line, "%s", long_text ? long_text : short_text);
    else
        LIBC(error)(0, call.error_number, "%s", long_text ? long_text : short_text);
    free(long_text);
    if (error_message_count == printed_before) // error_one_per_line dropped it, and then libc does not exit either
        return;
    message_report(call.has_place ? "error_at_line" : "error", short_text, call.error_number, call.status, site);
    if (call.status)
        LIBC(exit)(call.status);
}

__attribute__((format(printf, 3, 4))) void hook_error(int, int, const char *, ...) EXPORT;
HOOK(void, error, int status, int error_number, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_forward((struct error_call){status, error_number, false, NULL, 0}, CALL_SITE, format, arguments);
    va_end(arguments);
}

__attribute__((format(printf, 5, 6))) void hook_error_at_line(int, int, const char *, unsigned, const char *,
                                                              ...) EXPORT;
HOOK(void, error_at_line, int status, int error_number, const char *file, unsigned line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_forward((struct error_call){status, error_number, true, file, line}, CALL_SITE, format, arguments);
    va_end(arguments);
}

static void exit_report(const char *function, int status, struct call_site site)
{
    static bool is_exiting; // an exit handler may end with _exit
    bool follows_message = error_thread.has_fresh_message && now_ms() - error_thread.message_time_ms < SAME_ERROR_MS;
    if ((status & 0xff) && !follows_message && !is_exiting)
        report(function, NULL, errno, status, site);
    is_exiting |= function[0] != '_';
}

#define EXIT_HOOK(name)                                                                                                \
    HOOK(void, name, int status)                                                                                       \
    {                                                                                                                  \
        exit_report(#name, status, CALL_SITE);                                                                         \
        if (#name[0] == '_')                                                                                           \
            faultline_private_services.error_counts_flush();                                                           \
        NEXT(name)(status);                                                                                            \
    }

EXIT_HOOK(exit)
EXIT_HOOK(_exit)
EXIT_HOOK(_Exit)
