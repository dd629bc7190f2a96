// Fails in the way that its argument names. Tests find each line by that name.
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <error.h>
#include <faultline.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *way;

#define WAY(name, ...)                                                                                                 \
    if (strcmp(way, name) == 0) {                                                                                      \
        __VA_ARGS__;                                                                                                   \
    }

// clang-format off
static void with_list(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    WAY("vwarn", vwarn(format, list))
    WAY("vwarnx", vwarnx(format, list))
    WAY("verr", verr(3, format, list))
    WAY("verrx", verrx(3, format, list))
    va_end(list);
}

static void *complain(void *unused)
{
    for (int i = 0; i < 100; i++)
        perror("from a thread");
    return unused;
}

static void on_threads(void)
{
    pthread_t threads[16];
    for (int i = 0; i < 16; i++)
        pthread_create(&threads[i], NULL, complain, NULL);
    for (int i = 0; i < 16; i++)
        pthread_join(threads[i], NULL);
}

static void at_five_sites(void)
{
    warnx("first");
    warnx("second");
    warnx("third");
    warnx("fourth");
    warnx("fifth");
}

static void end_abruptly(void) { _exit(4); }
static void name_print(void) { fputs("[own name] ", stderr); }

int main(int argc, char **argv)
{
    way = argv[argc - 1];
    printf("before\n");
    fopen("fixtures/store.ini", "r");
    WAY("perror", perror("store"))
    WAY("perror-null", perror(NULL))
    WAY("error", error(0, errno, "store %d %m", 7))
    WAY("error-fatal", error(3, errno, "store"))
    WAY("error-long", error(0, 0, "%05000d %m", 1))
    WAY("error-nul", error(0, 0, "100%% a%cb", 0))
    WAY("error-own-name", error_print_progname = name_print; error(0, 0, "store"))
    WAY("error_at_line", error_at_line(3, errno, "store.ini", 9, "store"))
    WAY("one-per-line", error_one_per_line = 1; for (int i = 0; i < 2; i++) error_at_line(i, 0, "a", 1, "store"))
    WAY("warn", warn("store %.1f", 2.5))
    WAY("warn-null", warn(NULL))
    WAY("warnx", warnx("store"))
    WAY("err", err(3, "store"))
    WAY("errx", errx(3, "store"))
    WAY("exit", exit(3))
    WAY("_exit", _exit(3))
    WAY("_Exit", _Exit(3))
    WAY("then-exit", perror("store"); exit(3))
    WAY("then-_exit", perror("store"); _exit(3))
    WAY("then-clean-up", perror("store"); unlink("scratch"); exit(3))
    WAY("header-then-exit", faultline_error("store"); exit(3))
    WAY("exit-handler", atexit(end_abruptly); exit(3))
    with_list("store %d", 7);

    WAY("success", exit(0))
    WAY("other-errno", errno = EPIPE; perror("store"))
    WAY("below-descriptor", openat(open("/", O_RDONLY), "no/such", O_RDONLY); perror("store"))
    WAY("moved", if (chdir("/") == 0) perror("store"))
    WAY("exec", execv("no/program", argv); perror("store"))
    WAY("goes-on", perror("optional"); access(".", F_OK))
    WAY("goes-on", exit(3))
    WAY("threads", on_threads())
    WAY("loop", for (int i = 0; i < 50; i++) perror("store"); _exit(0))
    WAY("sites", at_five_sites())
    WAY("fork", for (int i = 0; i < 2; i++) { perror("store"); if (!i && fork()) { wait(NULL); break; } })
    printf("errno %d, count %u\n", errno, error_message_count);
    return 0;
}
// clang-format on
