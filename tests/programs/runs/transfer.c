// Moves bytes in large blocking calls, and fails if one of them comes back short or broken.
// "send HOW MEGABYTES" writes a pattern; "receive PAUSE_MS" prints the count and a checksum; "pair HOW MEGABYTES" does
// both over a socket, with MSG_WAITALL; "copy ROUNDS" has the kernel copy between files.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

enum { BLOCK = 1 << 20, FIRST_PART = 300000 };

static char sent[BLOCK], received[BLOCK];
static int ends[2] = {STDIN_FILENO, STDOUT_FILENO};

static void whole_require(ssize_t size, const char *call)
{
    if (size == BLOCK)
        return;
    fprintf(stderr, "%s returned %zd\n", call, size);
    exit(1);
}

static void blocks_send(const char *how, long count)
{
    struct iovec parts[] = {{sent, FIRST_PART}, {sent + FIRST_PART, BLOCK - FIRST_PART}};
    for (size_t i = 0; i < BLOCK; i++)
        sent[i] = (char)(i * 7 + i / 251);
    for (long i = 0; i < count; i++) {
        if (strcmp(how, "writev") == 0)
            whole_require(writev(ends[1], parts, 2), how);
        else if (strcmp(how, "sendmsg") == 0)
            whole_require(sendmsg(ends[1], &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, 0), how);
        else
            whole_require(write(ends[1], sent, BLOCK), how); // write
    }
    close(ends[1]);
}

static void *blocks_receive(void *is_socket)
{
    unsigned long total = 0, sum = 0;
    for (ssize_t size;
         (size = is_socket ? recv(ends[0], received, BLOCK, MSG_WAITALL) : read(ends[0], received, BLOCK));) {
        if (is_socket || size < 0)
            whole_require(size, "a read");
        for (ssize_t i = 0; i < size; i++, total++)
            sum = total % 4093 ? sum : sum * 31 + (unsigned char)received[i];
    }
    printf("%lu %lu\n", total, sum);
    return NULL;
}

static int files_copy(long rounds)
{
    int from = memfd_create("from", 0), to = memfd_create("to", 0), zero = open("/dev/zero", O_RDONLY);
    whole_require(write(from, sent, BLOCK), "write");
    for (long i = 0; i < rounds * 20; i++) {
        whole_require(copy_file_range(from, &(off64_t){0}, to, &(off64_t){0}, BLOCK, 0), "copy_file_range");
        whole_require(sendfile(to, from, &(off_t){0}, BLOCK), "sendfile");
        whole_require(pread(zero, received, BLOCK, lseek(to, 0, SEEK_SET)), "pread");
    }
    return 0;
}

int main(int count, char **words)
{
    pthread_t receiver;
    long number = strtol(words[count - 1], NULL, 10);
    if (strcmp(words[1], "receive") == 0) {
        usleep((useconds_t)number * 1000);
        return blocks_receive(NULL) != NULL;
    }
    if (strcmp(words[1], "copy") == 0)
        return files_copy(number);
    int is_pair = strcmp(words[1], "pair") == 0;
    if (is_pair && (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) || pthread_create(&receiver, NULL, blocks_receive, ends)))
        return 2;
    blocks_send(words[2], number);
    return is_pair && pthread_join(receiver, NULL);
}
