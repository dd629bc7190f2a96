#include "core/commands/run/post.h"

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/report/json.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { COLLECTION_PATIENCE_NS = NS_PER_SECOND, COLLECTION_POLL_US = 200 };

static void notice_complete(const char *folder, struct wire_notice *notice)
{
    notice->time_ns = clock_now_ns();
    memcpy(notice->key, run_folder_key(folder), sizeof notice->key);
}

// This fails if `run` has gone.
static bool pipe_send(const char *folder, const struct wire_notice *notice)
{
    SCOPED_ARENA(arena);
    int pipe = open(path_join(arena, folder, notice_pipe_name(notice)), O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    descriptor_defer_close(arena, pipe);
    return pipe >= 0 && write(pipe, notice, sizeof *notice) == sizeof *notice;
}

// `descriptor` goes with it, unless that is -1.
static bool socket_send(const char *folder, const struct wire_notice *notice, int descriptor)
{
    SCOPED_ARENA(arena);
    struct sockaddr_un address;
    struct ucred peer;
    int channel = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    descriptor_defer_close(arena, channel);
    socklen_t size = run_socket_address(folder, &address);
    if (connect(channel, (struct sockaddr *)&address, size) != 0 ||
        getsockopt(channel, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) != 0)
        return false;
    if (peer.uid != 0 && peer.uid != geteuid()) // once `run` has ended, anyone may take the name
        return false;
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof descriptor)];
    } control = {.header = {CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), &descriptor, sizeof descriptor);
    struct msghdr message = {.msg_iov = &(struct iovec){(void *)notice, sizeof *notice},
                             .msg_iovlen = 1,
                             .msg_control = descriptor < 0 ? NULL : &control,
                             .msg_controllen = descriptor < 0 ? 0 : sizeof control};
    return sendmsg(channel, &message, MSG_NOSIGNAL) > 0;
}

bool post_notice(const char *folder, struct wire_notice *notice)
{
    if (!run_folder_key(folder))
        return false;
    notice_complete(folder, notice);
    return pipe_send(folder, notice) || socket_send(folder, notice, -1);
}

// What runs after the crash may well clean up the temporary folders.
static void collection_await(const char *path)
{
    for (int64_t limit = clock_now_ns() + COLLECTION_PATIENCE_NS; file_exists(path) && clock_now_ns() < limit;)
        usleep(COLLECTION_POLL_US);
}

static bool file_send(const char *folder, struct wire_notice *notice, const struct buffer *json)
{
    SCOPED_ARENA(arena);
    int opened = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    descriptor_defer_close(arena, opened);
    snprintf(notice->text, sizeof notice->text, "%s%s.json", random_name(arena), random_name(arena));
    if (opened < 0 || !file_write_whole(opened, notice->text, json))
        return false;
    if (!pipe_send(folder, notice)) {
        unlinkat(opened, notice->text, 0);
        return false;
    }
    if (!getenv(RUN_WHY_VARIABLE)) // while that traces a run, it collects nothing
        collection_await(path_join(arena, folder, notice->text));
    return true;
}

static bool memory_send(const char *folder, const struct wire_notice *notice, const struct buffer *json)
{
    SCOPED_ARENA(arena);
    int memory = memfd_create("report", MFD_CLOEXEC);
    descriptor_defer_close(arena, memory);
    return memory >= 0 && descriptor_write(memory, json->text, json->length) && socket_send(folder, notice, memory);
}

bool post_report(const char *folder, struct wire_notice *notice, const struct report *report)
{
    SCOPED_ARENA(arena);
    if (!run_folder_key(folder))
        return false;
    struct buffer json = buffer_in(arena);
    json_finish(report_to_json(report), JSON_COMPACT, &json);
    notice_complete(folder, notice);
    if (file_send(folder, notice, &json) || memory_send(folder, notice, &json))
        return true;
    notice->type = NOTICE_LOST;
    snprintf(notice->text, sizeof notice->text, "%s", report_executable_name(report));
    if (report->kind != KIND_ERROR)
        post_notice(folder, notice);
    return false;
}
