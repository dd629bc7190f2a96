#include "core/commands/run/run_folder.h"

#include "core/base/file.h"
#include "core/base/path.h"
#include "core/report/json.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// A drain is bounded, so that a flood of notices cannot keep `run` from its signals.
enum { PIPE_BYTES = 1 << 20, DRAIN_MAX = 4096, SILENT_CONNECTIONS_MAX = 64, PARENT_PATH_MAX = 180 };

static int entry_remove(const char *path, const struct stat *status, int type, struct FTW *position)
{
    (void)status, (void)type, (void)position;
    remove(path);
    return 0;
}

static void folder_remove(void *path)
{
    nftw(path, entry_remove, 8, FTW_DEPTH | FTW_PHYS);
}

static int pipe_create(const struct run_folder *folder, const char *name)
{
    const char *path = path_join(folder->arena, folder->path, name);
    int pipe = mkfifo(path, 0600) == 0 && chmod(path, 0666) == 0 ? open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;
    descriptor_defer_close(folder->arena, pipe);
    if (pipe >= 0)
        fcntl(pipe, F_SETPIPE_SZ, PIPE_BYTES);
    return pipe;
}

static int socket_create(const struct run_folder *folder)
{
    struct sockaddr_un address;
    socklen_t size = run_socket_address(folder->path, &address);
    int listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    descriptor_defer_close(folder->arena, listener);
    return bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, SOMAXCONN) == 0 ? listener : -1;
}

// Programs may drop their privileges, so anyone who knows the inner name can write there; only the tree knows it.
static bool folder_create_below(struct arena *arena, const char *parent, struct run_folder *folder)
{
    char *outer = arena_printf(arena, "%s/" RUN_FOLDER_TEMPLATE, parent);
    if (!mkdtemp(outer))
        return false;
    arena_defer(arena, folder_remove, outer);
    *folder = (struct run_folder){arena, arena_printf(arena, "%s/%s%s", outer, random_name(arena), random_name(arena)),
                                  .socket = -1};
    if (mkdir(folder->path, 0700) != 0 || (folder->urgent_pipe = pipe_create(folder, RUN_URGENT_PIPE)) < 0 ||
        (folder->routine_pipe = pipe_create(folder, RUN_ROUTINE_PIPE)) < 0 || chmod(folder->path, 01777) != 0 ||
        chmod(outer, 0711) != 0)
        return false;
    folder->socket = socket_create(folder);
    return true;
}

// A test may take TMPDIR for its own, and empty it or expect it empty.
bool run_folder_create(struct arena *arena, struct run_folder *folder)
{
    const char *parents[] = {"/tmp", getenv("TMPDIR"), "/dev/shm"};
    for (size_t i = 0; i < COUNT_OF(parents); i++)
        if (parents[i] && *parents[i] == '/' && strlen(parents[i]) <= PARENT_PATH_MAX &&
            folder_create_below(arena, parents[i], folder))
            return true;
    complain("no temporary folder can be made in /tmp, TMPDIR or /dev/shm: %s", strerror(errno));
    return false;
}

struct drain {
    struct run_folder *folder;
    notice_visitor *visit;
    void *argument;
};

static int report_file_take(const struct run_folder *folder, const char *name)
{
    SCOPED_ARENA(arena);
    const char *path = path_join(arena, folder->path, path_name(name));
    int file = open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    unlink(path);
    return file;
}

// `descriptor` has come with it, or is -1.
static void notice_take(const struct drain *drain, struct wire_notice *notice, int descriptor)
{
    SCOPED_ARENA(arena);
    bool is_of_tree = memcmp(notice->key, run_folder_key(drain->folder->path), sizeof notice->key) == 0;
    notice->text[sizeof notice->text - 1] = '\0';
    if (is_of_tree && notice->type == NOTICE_REPORT && descriptor < 0)
        descriptor = report_file_take(drain->folder, notice->text);
    descriptor_defer_close(arena, descriptor);
    struct buffer json = buffer_in(arena);
    bool has_report = is_of_tree && descriptor >= 0 && lseek(descriptor, 0, SEEK_SET) == 0 &&
                      descriptor_read(descriptor, REPORT_FILE_MAX, &json);
    if (is_of_tree)
        drain->visit(notice, has_report ? report_parse(arena, json.text, json.length, &(struct error){0}) : NULL,
                     drain->argument);
}

static void pipe_drain(const struct drain *drain, int pipe)
{
    struct wire_notice notice;
    for (int count = 0; count < DRAIN_MAX && read(pipe, &notice, sizeof notice) == sizeof notice; count++)
        notice_take(drain, &notice, -1);
}

// Each has one notice. Returns whether it is done with.
static bool connection_read(const struct drain *drain, int connection)
{
    struct wire_notice notice;
    int descriptor = -1;
    _Alignas(struct cmsghdr) char control[CMSG_LEN(sizeof descriptor)];
    struct msghdr message = {.msg_iov = &(struct iovec){&notice, sizeof notice},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    ssize_t size = recvmsg(connection, &message, MSG_CMSG_CLOEXEC);
    if (size < 0 && errno == EAGAIN)
        return false;
    if (size > 0 && CMSG_FIRSTHDR(&message))
        memcpy(&descriptor, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof descriptor);
    if (size == sizeof notice)
        notice_take(drain, &notice, descriptor);
    else if (descriptor >= 0)
        close(descriptor);
    close(connection);
    return true;
}

static void socket_drain(const struct drain *drain)
{
    struct run_folder *folder = drain->folder;
    size_t kept = 0;
    FOR_EACH (connection, &folder->connections)
        if (!connection_read(drain, *connection))
            folder->connections.items[kept++] = *connection;
    folder->connections.count = kept;
    for (int count = 0, connection;
         count < DRAIN_MAX && (connection = accept4(folder->socket, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC)) >= 0;
         count++) {
        if (connection_read(drain, connection))
            continue;
        if (folder->connections.count < SILENT_CONNECTIONS_MAX)
            VECTOR_PUSH(folder->arena, &folder->connections, connection);
        else
            close(connection);
    }
}

void run_folder_drain(struct run_folder *folder, notice_visitor *visit, void *argument)
{
    struct drain drain = {folder, visit, argument};
    pipe_drain(&drain, folder->routine_pipe);
    pipe_drain(&drain, folder->urgent_pipe);
    socket_drain(&drain);
}

void run_folder_word_write(const char *path, int pid, uint64_t address)
{
    SCOPED_ARENA(arena);
    int file = open(arena_printf(arena, "%s/%d.word", path, pid), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    descriptor_defer_close(arena, file);
    if (file < 0 || !descriptor_write(file, (const char *)&address, sizeof address))
        complain("%s cannot be written to: %s", path, strerror(errno));
}

uint64_t run_folder_word_read(const char *path, int pid)
{
    SCOPED_ARENA(arena);
    struct buffer content = buffer_in(arena);
    uint64_t address = 0;
    if (file_read(arena_printf(arena, "%s/%d.word", path, pid), sizeof address, &content, &(struct error){0}) &&
        content.length == sizeof address)
        memcpy(&address, content.text, sizeof address);
    return address;
}
