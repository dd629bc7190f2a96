// Stands in for the reporter, and misbehaves as FAULTLINE_MOCK says. Some ways relay to the real one, FAULTLINE_REAL.
#define _GNU_SOURCE
#include "preload/wire/protocol.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *way;
static uint64_t state;
static char record[WIRE_READ_MAX + 4096];

static bool way_is(const char *name)
{
    return strcmp(way, name) == 0;
}

static uint64_t below(uint64_t bound)
{
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (state >> 24) % bound;
}

static void bytes_spoil(char *bytes, size_t size, uint64_t count)
{
    for (; size && count; count--)
        bytes[below(size)] = (char)below(256);
}

static bool ask(struct wire_request request, size_t size)
{
    memcpy(record, &request, sizeof request);
    return send(0, record, size, MSG_NOSIGNAL) >= 0 && recv(0, record, sizeof record, 0) > 0;
}

static void nonsense_ask(void)
{
    static const uint32_t types[] = {WIRE_READ,  WIRE_READ,   WIRE_OPEN,     WIRE_OPEN_INODE,
                                     WIRE_DRAFT, WIRE_ANSWER, WIRE_BEQUEATH, WIRE_INHERIT};
    for (uint64_t left = below(60); left; left--) {
        bytes_spoil(record, sizeof record, 100000);
        uint64_t number = below(2) ? (uint64_t)record : state;
        ask((struct wire_request){types[below(sizeof types / sizeof *types)], (uint32_t)(state >> below(64)), number},
            sizeof(struct wire_request) + below(WIRE_READ_MAX));
    }
    bool is_short = below(2);
    ask((struct wire_request){is_short ? WIRE_READ : WIRE_INHERIT + 1 + (uint32_t)below(1000)},
        is_short ? below(sizeof(struct wire_request)) : sizeof(struct wire_request));
}

// Passes on one record, and any descriptor that comes with it.
static bool relay(int from, int to, bool spoils)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct iovec part = {record, sizeof record};
    struct msghdr message = {
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
    ssize_t size = recvmsg(from, &message, 0);
    if (size <= 0)
        return false;
    part.iov_len = (size_t)size;
    if (spoils)
        bytes_spoil(record, (size_t)size, 1 + (uint64_t)size / (8 << below(6)));
    return sendmsg(to, &message, MSG_NOSIGNAL) >= 0;
}

static void real_one_relay(char **arguments)
{
    int ends[2], status = 0;
    socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends);
    pid_t real = fork();
    if (real == 0) {
        dup2(ends[1], 0);
        freopen("/dev/null", "w", stderr);
        execv(getenv("FAULTLINE_REAL"), arguments);
        _exit(127);
    }
    close(ends[1]);
    relay(0, ends[0], way_is("spoils-event"));
    for (int file = 0; file < WIRE_FIRST_FILE_COUNT; file++) {
        // Without that file, all memory passes here.
        if (file == WIRE_FILE_MEMORY && recv(0, record, sizeof record, 0) > 0)
            send(ends[0], &(struct wire_reply){0}, sizeof(struct wire_reply), MSG_NOSIGNAL);
        else
            relay(0, ends[0], false);
    }
    struct wire_request request = {0};
    while (recv(ends[0], &request, sizeof request, MSG_PEEK) > 0 && request.type != WIRE_DONE) {
        relay(ends[0], 0, false);
        relay(0, ends[0], way_is("spoils-memory") && request.type == WIRE_READ && below(2));
        if (request.type == WIRE_DRAFT && way_is("crashes-after-draft"))
            __builtin_trap();
        if (request.type == WIRE_DRAFT && way_is("stops-after-draft"))
            raise(SIGSTOP);
    }
    close(ends[0]);
    waitpid(real, &status, 0);
    FILE *log = fopen("real-signals", "a");
    fprintf(log, "%d\n", WIFSIGNALED(status) ? WTERMSIG(status) : 0);
    fclose(log);
    if (request.type == WIRE_DONE)
        ask(request, sizeof request);
}

// The helper gets to read them only when their sender is gone.
static void hurried_requests_leave(void)
{
    pid_t helper = getppid();
    kill(helper, SIGSTOP);
    usleep(20000);
    send(0, &(struct wire_request){WIRE_SET_DEADLINE, 0, 5000}, sizeof(struct wire_request), 0);
    send(0, &(struct wire_request){WIRE_WATCH, 0, 4000}, sizeof(struct wire_request), 0);
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        close(descriptor);
    kill(helper, SIGCONT);
    _exit(0);
}

int main(int count, char **arguments)
{
    (void)count;
    way = getenv("FAULTLINE_MOCK");
    state = getenv("FAULTLINE_SEED") ? strtoull(getenv("FAULTLINE_SEED"), NULL, 10) * 0x9e3779b97f4a7c15ULL : 0;
    if (strstr(way, "spoils-") || strstr(way, "-after-draft")) {
        real_one_relay(arguments);
        return 0;
    }
    struct wire_event event;
    recv(0, &event, sizeof event, 0);
    for (int file = 0; file < WIRE_FIRST_FILE_COUNT; file++)
        recv(0, record, sizeof record, 0);
    if (way_is("hurries") && !(event.flags & WIRE_IS_RETRY))
        hurried_requests_leave();
    if (way_is("hurries"))
        ask((struct wire_request){WIRE_DONE, 0, 0}, sizeof(struct wire_request));
    if (way_is("killed"))
        raise(SIGKILL);
    if (way_is("stopped"))
        raise(SIGSTOP);
    if (way_is("chatters"))
        puts("noise on standard output");
    if (way_is("nonsense"))
        nonsense_ask();
    if (way_is("signals")) {
        kill(event.pid, SIGALRM);
        kill(event.pid, SIGTERM);
        usleep(100000);
    }
    while (way_is("stalls") && ask((struct wire_request){WIRE_SET_DEADLINE, 0, 5000}, sizeof(struct wire_request)))
        usleep(1000);
    while (way_is("postpones") && ask((struct wire_request){WIRE_WATCH, 0, 5000}, sizeof(struct wire_request)))
        usleep(1000);
    while (way_is("floods") && ask((struct wire_request){WIRE_READ, 8, event.process}, sizeof(struct wire_request)))
        continue;
    return 0;
}
