// Answers the reporter's requests. Nothing that it sends is trusted.
#include "preload/crash/helper.h"
#include "preload/crash/line.h"
#include "preload/crash/output.h"
#include "preload/crash/sys.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>

enum { DESCRIPTOR_SEARCH_MAX = 4096 };

union descriptor_message {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
};

// Memory goes straight from its address to the kernel, which answers a bad one with EFAULT.
static bool reply_send(const struct session *session, bool succeeded, struct iovec payload, int descriptor)
{
    struct wire_reply reply = {succeeded};
    struct iovec parts[] = {{&reply, sizeof reply}, payload};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = 2};
    union descriptor_message control = {.header = {CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS}};
    if (descriptor >= 0) {
        memcpy(CMSG_DATA(&control.header), &descriptor, sizeof descriptor);
        message.msg_control = &control;
        message.msg_controllen = sizeof control;
    }
    long sent = SYS(sendmsg, session->socket, &message, MSG_NOSIGNAL | MSG_DONTWAIT);
    return sent >= 0 || sent == -EPIPE || sent == -ECONNRESET; // what it has asked before it died still counts
}

static bool reply_status(const struct session *session, bool succeeded)
{
    return reply_send(session, succeeded, (struct iovec){0}, -1);
}

static bool reply_descriptor(const struct session *session, long descriptor)
{
    return reply_send(session, descriptor >= 0, (struct iovec){0}, (int)descriptor);
}

static bool reply_file(const struct session *session, const char *path)
{
    long descriptor = SYS_OPEN(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
    bool sent = reply_descriptor(session, descriptor);
    SYS(close, descriptor);
    return sent;
}

static void first_files_send(const struct session *session)
{
    static const char names[][8] = WIRE_FIRST_FILES;
    for (size_t i = 0; i < WIRE_FIRST_FILE_COUNT; i++) {
        char text[32];
        struct line path = LINE_IN(text);
        line_add(&path, "/proc/self/");
        line_add(&path, names[i]);
        reply_file(session, text);
    }
}

static long descriptor_with_inode(uint64_t inode)
{
    for (int descriptor = 0; descriptor < DESCRIPTOR_SEARCH_MAX; descriptor++) {
        struct stat file = {0};
        if (SYS(fstat, descriptor, &file) == 0 && S_ISREG(file.st_mode) && file.st_ino == inode)
            return descriptor;
    }
    return -1;
}

static void answer_append(struct session *session, size_t size)
{
    for (size_t i = 0; i < size; i++, session->answer_length++)
        if (session->answer_length < session->answer_capacity)
            session->answer[session->answer_length] = session->incoming[i];
}

static bool request_answer(struct session *session, const struct wire_request *request, size_t text_size)
{
    switch (request->type) {
    case WIRE_READ:
        return (request->size <= WIRE_READ_MAX &&
                reply_send(session, true, (struct iovec){(void *)request->number, request->size}, -1)) ||
               reply_status(session, false);
    case WIRE_OPEN:
        return reply_file(session, session->incoming);
    case WIRE_OPEN_INODE:
        return reply_descriptor(session, descriptor_with_inode(request->number));
    case WIRE_SET_DEADLINE:
        // Only an export has more than one report to make. A crashing program must not be kept waiting for ever.
        if (request->number > INT_MAX || (session->has_set_deadline && session->event.type == WIRE_EVENT_CRASH))
            return false;
        session->has_set_deadline = true;
        __atomic_store_n(&session->deadline_ms, sys_now_ms() + (int64_t)request->number, __ATOMIC_RELAXED);
        return reply_status(session, true);
    case WIRE_DRAFT:
        memcpy(session->draft, session->incoming, text_size);
        session->draft_size = text_size;
        return reply_status(session, true);
    case WIRE_PRINT:
        session->may_print = session->may_print && output_write(session->incoming, text_size);
        session->printed |= session->may_print;
        memset(session->incoming, 0, text_size); // it may quote memory that no core is to have
        return reply_status(session, session->may_print);
    case WIRE_ANSWER:
        answer_append(session, text_size);
        return reply_status(session, true);
    case WIRE_DELIVERED:
        session->is_delivered = true;
        memset(session->draft, 0, session->draft_size);
        session->draft_size = 0;
        return reply_status(session, true);
    case WIRE_WATCH:
        if (request->number > INT_MAX || session->event.type != WIRE_EVENT_CRASH ||
            (session->event.flags & WIRE_IS_RETRY))
            return false;
        session->retry_ms = request->number ? sys_now_ms() + (int64_t)request->number : 0;
        return reply_status(session, true);
    case WIRE_BEQUEATH:
        return reply_status(session, true);
    case WIRE_INHERIT:
        return reply_descriptor(session, session->bequest);
    default:
        return false;
    }
}

static long request_receive(struct session *session, struct wire_request *request)
{
    struct iovec parts[] = {{request, sizeof *request}, {session->incoming, WIRE_TEXT_MAX}};
    union descriptor_message control = {0};
    struct msghdr message = {.msg_iov = parts,
                             .msg_iovlen = 2,
                             .msg_control = &control,
                             .msg_controllen = session->bequest < 0 ? CMSG_LEN(sizeof session->bequest) : 0};
    long size = SYS(recvmsg, session->socket, &message, MSG_DONTWAIT);
    if (control.header.cmsg_type == SCM_RIGHTS && control.header.cmsg_len == CMSG_LEN(sizeof session->bequest))
        memcpy(&session->bequest, CMSG_DATA(&control.header), sizeof session->bequest);
    return size;
}

enum session_outcome helper_serve(struct session *session)
{
    if (SYS(sendto, session->socket, &session->event, sizeof session->event, MSG_NOSIGNAL | MSG_DONTWAIT) < 0)
        return SESSION_DIED;
    if (session->event.flags & WIRE_BRINGS_FILES)
        first_files_send(session);
    for (;;) {
        struct pollfd waiting = {.fd = session->socket, .events = POLLIN};
        bool is_retry_first = session->retry_ms && session->retry_ms < session->deadline_ms;
        int64_t left = (is_retry_first ? session->retry_ms : session->deadline_ms) - sys_now_ms();
        if (left <= 0 || SYS_POLL(&waiting, left) == 0)
            return SESSION_TIMED_OUT;

        struct wire_request request = {0};
        long size = request_receive(session, &request);
        if (size == -EAGAIN || size == -EINTR || size == -ECONNRESET)
            continue;
        if (size < (long)sizeof request)
            return SESSION_DIED;
        if (request.type == WIRE_DONE)
            return request.number ? SESSION_FAILED : SESSION_SUCCEEDED;
        size_t text_size = (size_t)size - sizeof request;
        session->incoming[text_size] = '\0';
        if (!request_answer(session, &request, text_size))
            return SESSION_DIED;
    }
}
