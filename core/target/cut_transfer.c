#include "core/target/cut_transfer.h"

#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/target/proc.h"
#include "core/target/stopped_thread.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { CALL_STOP = SIGTRAP | 0x80, MEMORY_DEVICES = 1, RESTART_CODE_FIRST = 512, POLL_NS = 1000 * 1000 };

enum { LARGEST_TRANSFER = 0x7ffff000 }; // that the kernel makes at once

struct transfer {
    struct transfer *next;
    int tid;
    bool is_inside_call, is_given_up;
    uint64_t words[USER_REGS_WORDS]; // as the first call returned
    struct waiting_call call;        // for one piece
    int address_argument, size_argument;
    uint64_t done;
    size_t piece_count;
    struct iovec pieces[IOV_MAX];
};

static struct transfer *transfers;

enum channel { OTHER_CHANNEL, REGULAR_FILE, PIPE_OR_DEVICE, STREAM_SOCKET, ENDLESS_DEVICE };

// What does not block is short by its nature.
static enum channel channel_of(int tid, uint64_t descriptor)
{
    SCOPED_ARENA(arena);
    const char *path = arena_printf(arena, "/proc/%d/fd/%d", tid, (int)descriptor);
    const char *flags = strstr(proc_read(arena, "/proc/%d/fdinfo/%d", tid, (int)descriptor).text, "flags:");
    char protocol[32] = "";
    struct stat file;
    if (!flags || (strtoul(flags + strlen("flags:"), NULL, 8) & O_NONBLOCK) || stat(path, &file) != 0)
        return OTHER_CHANNEL;
    if (S_ISREG(file.st_mode))
        return REGULAR_FILE;
    if (S_ISCHR(file.st_mode) && major(file.st_rdev) == MEMORY_DEVICES)
        return ENDLESS_DEVICE;
    if (S_ISFIFO(file.st_mode) || S_ISCHR(file.st_mode))
        return PIPE_OR_DEVICE;
    getxattr(path, "system.sockprotoname", protocol, sizeof protocol - 1);
    return text_among(protocol, "TCP TCPv6 UNIX-STREAM") ? STREAM_SOCKET : OTHER_CHANNEL;
}

// Whether it returns less than it was asked for only when a signal comes.
static bool call_is_thorough(int tid, const struct waiting_call *call)
{
    const uint64_t *arguments = call->arguments;
    switch (call->number) {
    case SYS_write:
    case SYS_writev:
    case SYS_pwritev2: // no signal cuts a write to a file short
        return channel_of(tid, arguments[0]) > REGULAR_FILE;
    case SYS_sendto:
    case SYS_sendmsg:
        return channel_of(tid, arguments[0]) != OTHER_CHANNEL &&
               !(arguments[call->number == SYS_sendto ? 3 : 2] & MSG_DONTWAIT);
    case SYS_recvfrom:
    case SYS_recvmsg:
        return channel_of(tid, arguments[0]) == STREAM_SOCKET &&
               (arguments[call->number == SYS_recvfrom ? 3 : 2] & (MSG_WAITALL | MSG_PEEK | MSG_DONTWAIT)) ==
                   MSG_WAITALL;
    case SYS_sendfile: // into a pipe, it stops when that is full
        return channel_of(tid, arguments[0]) != OTHER_CHANNEL && channel_of(tid, arguments[0]) != PIPE_OR_DEVICE;
    case SYS_read:
    case SYS_readv:
    case SYS_pread64:
    case SYS_preadv:
    case SYS_preadv2:
        return channel_of(tid, arguments[0]) == ENDLESS_DEVICE;
    default:
        return call->number == SYS_getrandom || call->number == SYS_copy_file_range;
    }
}

static bool memory_read(int tid, uint64_t address, void *buffer, size_t size)
{
    int memory = process_memory_open(tid);
    bool is_read = pread(memory, buffer, size, (off_t)address) == (ssize_t)size;
    close(memory);
    return is_read;
}

// A call with a list of buffers becomes the plain one, for each in turn.
static bool pieces_find(struct transfer *transfer)
{
    struct waiting_call *call = &transfer->call;
    uint64_t *arguments = call->arguments;
    struct msghdr message = {.msg_iov = (void *)arguments[1], .msg_iovlen = arguments[2]};
    bool has_message = call->number == SYS_sendmsg || call->number == SYS_recvmsg;
    bool reads_list = call->number == SYS_readv || call->number == SYS_preadv || call->number == SYS_preadv2;
    bool writes_list = call->number == SYS_writev || call->number == SYS_pwritev2;
    transfer->address_argument = call->number == SYS_getrandom ? 0 : 1;
    transfer->size_argument = transfer->address_argument + 1;
    if (call->number == SYS_sendfile || call->number == SYS_copy_file_range) { // the kernel moves their offsets on
        transfer->address_argument = -1;
        transfer->size_argument = call->number == SYS_sendfile ? 3 : 4;
    }
    if (!has_message && !reads_list && !writes_list) {
        uint64_t address = transfer->address_argument < 0 ? 0 : arguments[transfer->address_argument];
        transfer->pieces[transfer->piece_count++] = (struct iovec){(void *)address, arguments[transfer->size_argument]};
        return true;
    }
    if (has_message && !memory_read(transfer->tid, arguments[1], &message, sizeof message))
        return false;
    if (has_message)
        *call = (struct waiting_call){.number = call->number == SYS_sendmsg ? SYS_sendto : SYS_recvfrom,
                                      .arguments = {arguments[0], 0, 0, arguments[2]}};
    else
        call->number = writes_list ? SYS_write : SYS_read;
    transfer->piece_count = message.msg_iovlen;
    return message.msg_iovlen <= IOV_MAX && memory_read(transfer->tid, (uint64_t)message.msg_iov, transfer->pieces,
                                                        message.msg_iovlen * sizeof(struct iovec));
}

// Its length is 0 once all is done.
static struct iovec next_piece(const struct transfer *transfer)
{
    uint64_t skipped = transfer->done;
    for (const struct iovec *piece = transfer->pieces; piece < transfer->pieces + transfer->piece_count; piece++) {
        if (skipped < piece->iov_len)
            return (struct iovec){(char *)piece->iov_base + skipped, piece->iov_len - skipped};
        skipped -= piece->iov_len;
    }
    return (struct iovec){0};
}

static void transfer_forget(struct transfer *transfer)
{
    struct transfer **link = &transfers;
    while (*link != transfer)
        link = &(*link)->next;
    *link = transfer->next;
    free(transfer);
}

static void transfer_end(struct transfer *transfer, int signal)
{
    architecture.user_regs_redo_call(transfer->words, NULL, (int64_t)transfer->done);
    user_regs_write(transfer->tid, transfer->words);
    ptrace(PTRACE_DETACH, transfer->tid, NULL, (void *)(intptr_t)signal);
    transfer_forget(transfer);
}

static void transfer_resume(struct transfer *transfer)
{
    struct iovec piece = next_piece(transfer);
    if (!piece.iov_len || transfer->is_given_up) {
        transfer_end(transfer, 0);
        return;
    }
    uint64_t words[USER_REGS_WORDS];
    memcpy(words, transfer->words, sizeof words);
    if (transfer->address_argument >= 0)
        transfer->call.arguments[transfer->address_argument] = (uint64_t)piece.iov_base;
    transfer->call.arguments[transfer->size_argument] = piece.iov_len;
    architecture.user_regs_redo_call(words, &transfer->call, 0);
    user_regs_write(transfer->tid, words);
    ptrace(PTRACE_SYSCALL, transfer->tid, NULL, NULL);
}

// Such a signal wakes only a thread that is traced.
static bool signal_is_ignored(int tid, int signal)
{
    bool is_so_by_default = signal == SIGCHLD || signal == SIGWINCH || signal == SIGURG || signal == SIGCONT;
    return process_has_signal_in(tid, "SigIgn", signal) ||
           (is_so_by_default && !process_has_signal_in(tid, "SigCgt", signal));
}

static void call_stop_follow(struct transfer *transfer)
{
    uint64_t words[USER_REGS_WORDS];
    int64_t result = 0;
    transfer->is_inside_call = !transfer->is_inside_call;
    if (transfer->is_inside_call) {
        ptrace(PTRACE_SYSCALL, transfer->tid, NULL, NULL);
        return;
    }
    if (user_regs_read(transfer->tid, words))
        architecture.user_regs_finished_call(words, &result);
    transfer->done += result > 0 ? (uint64_t)result : 0;
    transfer->is_given_up |= result <= 0 && result != -EINTR && result > -RESTART_CODE_FIRST;
    transfer_resume(transfer);
}

// A real signal, or a stop of the whole process, would have cut it short in any case.
static void stop_follow(struct transfer *transfer, int status)
{
    int signal = stop_held_signal(status);
    if (signal == CALL_STOP)
        call_stop_follow(transfer);
    else if (signal ? signal_is_ignored(transfer->tid, signal) : WSTOPSIG(status) == SIGTRAP)
        transfer_resume(transfer);
    else
        transfer_end(transfer, signal);
}

bool cut_transfer_begin(int tid, int status)
{
    uint64_t words[USER_REGS_WORDS];
    int64_t result = 0;
    if (!architecture.user_regs_finished_call || !user_regs_read(tid, words))
        return false;
    struct waiting_call call = architecture.user_regs_finished_call(words, &result);
    struct transfer *transfer =
        result > 0 && result < LARGEST_TRANSFER && call_is_thorough(tid, &call) ? malloc(sizeof *transfer) : NULL;
    if (!transfer)
        return false;
    *transfer = (struct transfer){.next = transfers, .tid = tid, .call = call, .done = (uint64_t)result};
    memcpy(transfer->words, words, sizeof words);
    if (!pieces_find(transfer) || !next_piece(transfer).iov_len ||
        ptrace(PTRACE_SETOPTIONS, tid, NULL, (void *)PTRACE_O_TRACESYSGOOD) != 0) {
        free(transfer);
        return false;
    }
    transfers = transfer;
    stop_follow(transfer, status);
    return true;
}

bool cut_transfer_go_on(int tid, int status)
{
    struct transfer *transfer = transfers;
    while (transfer && transfer->tid != tid)
        transfer = transfer->next;
    if (transfer)
        stop_follow(transfer, status);
    return transfer;
}

static void transfer_poll(struct transfer *transfer, bool gives_up)
{
    int status;
    if (gives_up && !transfer->is_given_up)
        ptrace(PTRACE_INTERRUPT, transfer->tid, NULL, NULL);
    transfer->is_given_up |= gives_up;
    int found = waitpid(transfer->tid, &status, __WALL | WNOHANG);
    if (found > 0 && WIFSTOPPED(status))
        stop_follow(transfer, status);
    else if (found)
        transfer_forget(transfer);
}

void cut_transfers_await(double seconds)
{
    double start = clock_now_seconds();
    while (transfers) {
        sigset_t pending;
        sigpending(&pending);
        bool gives_up = (seconds > 0 && clock_now_seconds() - start > seconds) || sigismember(&pending, SIGINT) ||
                        sigismember(&pending, SIGTERM) || sigismember(&pending, SIGHUP);
        for (struct transfer *transfer = transfers, *next; transfer; transfer = next) {
            next = transfer->next;
            transfer_poll(transfer, gives_up);
        }
        nanosleep(&(struct timespec){0, POLL_NS}, NULL);
    }
}
