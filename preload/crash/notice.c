#include "preload/crash/notice.h"

#include <fcntl.h>
#include <time.h>

enum { PIPE_PATH_MAX = 256 };

int64_t notice_time(void)
{
    struct timespec now = {0};
    SYS(clock_gettime, CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

const char *notice_own_name(void)
{
    return process_record.arguments_size ? (const char *)process_record.arguments : "";
}

void notice_start(struct wire_notice *notice, enum notice_type type)
{
    memset(notice, 0, sizeof *notice);
    notice->type = type;
    notice->pid = (int32_t)SYS(getpid);
    notice->parent = (int32_t)NOTICE_SYS(getppid);
    notice->time_ns = notice_time();
    memcpy(notice->key, run_folder_key(startup.run_folder), sizeof notice->key);
}

// Once `run` has ended, anyone may take its socket's name.
static bool peer_is_trusted(long socket)
{
    struct ucred peer = {0};
    socklen_t size = sizeof peer;
    return NOTICE_SYS(getsockopt, socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           (peer.uid == 0 || peer.uid == NOTICE_SYS(geteuid));
}

static void socket_send(const struct wire_notice *notice)
{
    struct sockaddr_un address;
    socklen_t size = run_socket_address(startup.run_folder, &address);
    long socket = NOTICE_SYS(socket, AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (socket < 0)
        return;
    if (NOTICE_SYS(connect, socket, &address, size) == 0 && peer_is_trusted(socket))
        SYS(sendto, socket, notice, sizeof *notice, MSG_NOSIGNAL);
    SYS(close, socket);
}

void notice_send(const struct wire_notice *notice)
{
    char text[PIPE_PATH_MAX];
    struct line path = LINE_IN(text);
    line_add(&path, startup.run_folder);
    line_add(&path, "/");
    line_add(&path, notice_pipe_name(notice));
    // With a reader of its own, the write cannot raise SIGPIPE.
    long pipe = SYS_OPEN(text, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    bool is_sent = pipe >= 0 && SYS(write, pipe, notice, sizeof *notice) > 0;
    if (pipe >= 0)
        SYS(close, pipe);
    if (!is_sent)
        socket_send(notice);
}

bool signal_is_childs(int signal)
{
    return (process_record.child_signals & SIGNAL_BIT(signal)) && process_record.child_signals_pid == SYS(getpid);
}
