// Ways to fail through a helper, and functions that only look like one. The first argument picks a way, and a comment
// "way: NAME" marks the line to blame. What follows it in that comment starts the summary.
#include <assert.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define APART __attribute__((noinline))

volatile int zero, one = 1;
FILE *volatile no_file;

APART void log_line(const char *text)
{
    fprintf(stderr, "log: %s\n", text);
}

static void die(const char *message)
{
    fprintf(stderr, "%s\n", message);
    abort();
}

APART _Noreturn void fatal(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    vfprintf(stderr, pattern, arguments); // NOLINT(clang-analyzer-valist.*): it has been started
    va_end(arguments);
    if (zero)
        exit(1);
    abort();
}

APART void bug_at(const char *file, int line, const char *why)
{
    fprintf(stderr, "%s:%d\n", file, line);
    die(why);
}

APART void give_up(const char *why)
{
    log_line(why);
    raise(SIGABRT);
}

APART void stop(const char *why)
{
    fputs(why, stderr);
    __builtin_trap();
}

APART void out_of_memory(void)
{
    fputs("out of memory\n", stderr);
    abort();
}

APART void quit(const char *what)
{
    perror(what);
    exit(2);
}

static inline __attribute__((always_inline, noreturn)) void inlined_die(const char *message)
{
    fputs(message, stderr);
    abort();
}

APART void through_plain(void)
{
    if (one)
        die("bad header"); // way: plain: bad header (through die)
}

APART void through_words_of_libc(void)
{
    if (one)
        die("malloc: double free"); // way: words_of_libc: malloc: double free (through die)
}

APART void through_format(const char *table)
{
    if (one)
        fatal("%s has %d of %#lx", table, one + 2, 255L); // way: format: orders has 3 of 0xff (through fatal)
}

APART void through_two(void)
{
    if (one)
        bug_at(__FILE__, __LINE__, "no such state"); // way: two: no such state (through bug_at)
    zero = 0;
}

APART void through_logger(void)
{
    if (one)
        give_up("disk is gone"); // way: logger: disk is gone (through give_up)
    zero = 0;
}

APART void through_trap(void)
{
    if (one)
        stop("cannot happen"); // way: trap: cannot happen (through stop)
    zero = 0;
}

APART void through_no_text(void)
{
    if (one)
        out_of_memory(); // way: no_text: the program aborted (through out_of_memory)
    zero = 0;
}

APART void through_inlined(void)
{
    if (one)
        inlined_die("too deep"); // way: inlined: too deep (through inlined_die)
}

APART void through_error(void)
{
    if (access("missing", R_OK) != 0)
        quit("missing"); // way: error: missing: No such file or directory (through quit)
    zero = 0;
}

APART int fail_with(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    vfprintf(stderr, pattern, arguments); // NOLINT(clang-analyzer-valist.*): it has been started
    va_end(arguments);
    abort();
}

APART void through_result(void)
{
    if (one)
        zero = fail_with("no slot %d", 7); // way: result: no slot 7 (through fail_with)
}

APART void cannot(const char *verb, const char *what)
{
    fprintf(stderr, "cannot %s '%s'\n", verb, what);
    abort();
}

APART void reject(const char *record)
{
    fprintf(stderr, "bad record of %zu bytes\n", strlen(record));
    abort();
}

APART void die_with_part(const char *bytes)
{
    fwrite(bytes, 1, 4, stderr);
    abort();
}

// The helper's text is the program's data here.
APART void through_data(const char *way)
{
    if (strcmp(way, "composed") == 0)
        cannot("open", way); // way: composed: cannot open 'composed' (through cannot)
    if (strcmp(way, "unprinted") == 0)
        reject(way); // way: unprinted: the program aborted (through reject)
    if (strcmp(way, "partly") == 0)
        die_with_part(way); // way: partly: part (through die_with_part)
    zero = 0;
}

APART void keep_checking(const char *name)
{
    for (;;) {
        puts(name);
        assert(zero); // way: checks: assertion failed: zero
    }
}

APART void dispatch(const char *name)
{
    if (zero) {
        fputs(name, stderr);
        _exit(3);
    }
    perror(name); // way: error_of_several: error_of_several
    exit(4);
}

APART _Noreturn void ask_and_die(const char *message)
{
    fputs(message, stderr);
    if (zero)
        zero = getchar();
    abort(); // way: input: abort was called
}

static void check(int is_fine, const char *what)
{
    if (!is_fine) {
        fputs(what, stderr);
        abort(); // way: check: abort was called
    }
}

static void check_known(int count, const char *what)
{
    if (count < 0) {
        perror(what);
        __builtin_trap(); // way: known_argument: reached a trap
    }
}

APART _Noreturn void serve(const char *name)
{
    for (char byte;;) {
        if (read(-1, &byte, 1) < 0) {
            perror(name);
            abort(); // way: loop: abort was called
        }
    }
}

APART _Noreturn void finish(const char *name)
{
    puts(name);
    if (one)
        abort(); // way: success: abort was called
    exit(0);
}

APART _Noreturn void become(const char *program)
{
    execl(program, program, (char *)NULL);
    perror(program);
    abort(); // way: exec: abort was called
}

APART void silent(const char *data)
{
    zero = *data;
    abort(); // way: silent: abort was called
}

APART void broken_die(const char *message)
{
    fputs(message, no_file); // way: fault: fputs faulted on a NULL argument
    abort();
}

APART void unwritten_command(const char *argument)
{
    fputs(argument, stderr);
    abort(); // way: table: abort was called
}

void (*volatile command)(const char *) = unwritten_command;

int main(int count, char **words)
{
    const char *way = words[count - 1];
    const struct {
        const char *name;
        void (*call)(void);
    } ways[] = {{"plain", through_plain},     {"words_of_libc", through_words_of_libc},
                {"two", through_two},         {"logger", through_logger},
                {"trap", through_trap},       {"no_text", through_no_text},
                {"inlined", through_inlined}, {"error", through_error},
                {"result", through_result}};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++)
        if (strcmp(way, ways[i].name) == 0)
            ways[i].call();
    if (strcmp(way, "format") == 0)
        through_format("orders");
    through_data(way);
    if (strcmp(way, "checks") == 0)
        keep_checking(way);
    if (strcmp(way, "error_of_several") == 0)
        dispatch(way);
    if (strcmp(way, "input") == 0)
        ask_and_die("asked");
    check(strcmp(way, "check"), "checked");
    if (strcmp(way, "known_argument") == 0)
        check_known(-1, "negative");
    if (strcmp(way, "loop") == 0)
        serve(way);
    if (strcmp(way, "success") == 0)
        finish(way);
    if (strcmp(way, "exec") == 0)
        become("/missing");
    if (strcmp(way, "silent") == 0)
        silent(way);
    if (strcmp(way, "fault") == 0)
        broken_die(way);
    command(way);
    return 0;
}
