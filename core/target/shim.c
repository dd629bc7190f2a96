#include "core/target/shim.h"

#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/target/emulated.h"
#include "preload/wire/records.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAPS_MAX = 256 << 20, HELD_THREADS_MAX = 1 << 16 };

bool shim_receive_event(int socket, struct wire_event *event, struct error *error)
{
    ssize_t size = recv(socket, event, sizeof *event, MSG_TRUNC);
    if (size == 0)
        return error_set(error, "%s", "");
    if (size != sizeof *event || event->magic != WIRE_MAGIC)
        return error_set(error, "this command is for libfaultline.so to start, and its input is not from there");
    if (event->version != WIRE_VERSION || event->type < WIRE_EVENT_CRASH || event->type > WIRE_EVENT_HANDLER_JUMP)
        return error_set(error, "libfaultline.so and the reporter come from different versions");
    return true;
}

static bool request_send(int socket, struct wire_request request, struct iovec text)
{
    struct iovec parts[] = {{&request, sizeof request}, text};
    return sendmsg(socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL) >= 0;
}

// `descriptor` receives the one that comes with the reply, if any does.
static bool reply_receive(int socket, struct iovec answer, int *descriptor)
{
    struct wire_reply reply = {0};
    struct iovec parts[] = {{&reply, sizeof reply}, answer};
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message = {
        .msg_iov = parts, .msg_iovlen = 2, .msg_control = control, .msg_controllen = sizeof control};
    bool succeeded =
        recvmsg(socket, &message, MSG_CMSG_CLOEXEC) == (ssize_t)(sizeof reply + answer.iov_len) && reply.succeeded;
    if (descriptor && succeeded && CMSG_FIRSTHDR(&message))
        memcpy(descriptor, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof *descriptor);
    return succeeded;
}

// How many requests have been posted, whose replies are still to come.
static unsigned posted_count;
// More could fill the socket, and the shim takes no request while it cannot reply.
enum { POSTED_MAX = 16 };

void shim_post(int socket, enum wire_request_type type, uint64_t number, const char *text)
{
    struct iovec piece = {(void *)text, text ? strnlen(text, WIRE_TEXT_MAX) : 0};
    posted_count +=
        request_send(socket, (struct wire_request){.type = type, .number = number}, piece) && type != WIRE_DONE;
    if (posted_count > POSTED_MAX)
        shim_settle(socket);
}

void shim_settle(int socket)
{
    for (; posted_count; posted_count--)
        reply_receive(socket, (struct iovec){0}, NULL);
}

void shim_bequeath(int socket, int descriptor)
{
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof descriptor)];
    } control = {.header = {CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), &descriptor, sizeof descriptor);
    struct wire_request request = {.type = WIRE_BEQUEATH};
    struct msghdr message = {.msg_iov = &(struct iovec){&request, sizeof request},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    posted_count += sendmsg(socket, &message, MSG_NOSIGNAL) >= 0;
}

static bool exchange(int socket, struct wire_request request, struct iovec text, struct iovec answer, int *descriptor)
{
    if (!request_send(socket, request, text))
        return false;
    shim_settle(socket);
    return reply_receive(socket, answer, descriptor);
}

int shim_inherit(int socket)
{
    int descriptor = -1;
    exchange(socket, (struct wire_request){.type = WIRE_INHERIT}, (struct iovec){0}, (struct iovec){0}, &descriptor);
    return descriptor;
}

bool shim_tell(int socket, enum wire_request_type type, uint64_t number, const char *text)
{
    size_t left = text ? strlen(text) : 0;
    do {
        size_t size = left < WIRE_TEXT_MAX ? left : WIRE_TEXT_MAX;
        if (!exchange(socket, (struct wire_request){.type = type, .number = number}, (struct iovec){(void *)text, size},
                      (struct iovec){0}, NULL))
            return false;
        left -= size;
        text = left ? text + size : NULL;
    } while (left);
    return true;
}

void shim_drop_stale_reply(int socket, uint64_t readable_address, unsigned attempt)
{
    // Memory is otherwise read by pages, so the reply to this request is known by its size.
    struct wire_request marker = {WIRE_READ, attempt, readable_address};
    ssize_t size = send(socket, &marker, sizeof marker, MSG_NOSIGNAL);
    while (size > 0 && (size = recv(socket, NULL, 0, MSG_TRUNC)) != (ssize_t)(sizeof(struct wire_reply) + attempt))
        continue;
}

struct connection {
    int socket;
    int files[WIRE_FIRST_FILE_COUNT]; // -1 where there is none, or none any more
};

static int socket_of(const struct target *target)
{
    return ((const struct connection *)target->state)->socket;
}

// The file of its memory needs no other process to wake, but gives even what the program may not read.
static bool shim_read(struct target *target, uint64_t address, void *buffer, size_t size)
{
    const struct mapping *mapping = target_mapping(target, address);
    int memory = ((const struct connection *)target->state)->files[WIRE_FILE_MEMORY];
    if (memory >= 0 && !target->is_emulated && mapping && mapping->readable && size <= mapping->end - address &&
        pread(memory, buffer, size, (off_t)address) == (ssize_t)size)
        return true;
    return exchange(socket_of(target), (struct wire_request){WIRE_READ, (uint32_t)size, address}, (struct iovec){0},
                    (struct iovec){buffer, size}, NULL);
}

// The shim opens its own /proc files: we may be denied, or see another PID namespace.
static int shim_open(struct target *target, enum wire_request_type type, uint64_t number, const char *path)
{
    int descriptor = -1;
    exchange(socket_of(target), (struct wire_request){.type = type, .number = number},
             (struct iovec){(void *)path, strlen(path)}, (struct iovec){0}, &descriptor);
    return descriptor;
}

static int shim_open_mapping(struct target *target, const struct mapping *mapping)
{
    struct error ignored;
    int descriptor = mapping->deleted ? -1 : file_open(mapping->path, &ignored);
    if (descriptor < 0 && text_equal(mapping->path, target->executable))
        descriptor = shim_open(target, WIRE_OPEN, 0, "/proc/self/exe");
    if (descriptor < 0)
        descriptor = shim_open(
            target, WIRE_OPEN, 0,
            arena_printf(target->arena, "/proc/self/map_files/%" PRIx64 "-%" PRIx64, mapping->start, mapping->end));
    return descriptor < 0 ? shim_open(target, WIRE_OPEN_INODE, mapping->inode, "") : descriptor;
}

static int shim_open_proc(struct target *target, const char *name)
{
    return shim_open(target, WIRE_OPEN, 0, arena_printf(target->arena, "/proc/self/%s", name));
}

// The caller closes it.
static int first_file_take(struct target *target, int which)
{
    static const char *const names[] = WIRE_FIRST_FILES;
    int *files = ((struct connection *)target->state)->files, descriptor = files[which];
    files[which] = -1;
    return descriptor >= 0 ? descriptor : shim_open_proc(target, names[which]);
}

static void executable_find(struct target *target)
{
    int descriptor = first_file_take(target, WIRE_FILE_PROGRAM);
    struct stat file;
    if (descriptor < 0)
        return;
    if (fstat(descriptor, &file) == 0) {
        FOR_EACH (mapping, &target->mappings)
            if (!target->executable && mapping->inode == file.st_ino)
                target->executable = mapping->path;
    }
    // On an overlay file system, older kernels show another inode in the mappings.
    char path[PATH_MAX] = "";
    if (!target->executable &&
        readlink(arena_printf(target->arena, "/proc/self/fd/%d", descriptor), path, sizeof path - 1) > 0) {
        path_strip_deleted(path);
        target->executable = arena_strdup(target->arena, path);
    }
    close(descriptor);
}

void shim_target_read_mappings(struct target *target)
{
    struct buffer maps = buffer_in(target->arena);
    int descriptor = first_file_take(target, WIRE_FILE_MAPS);
    if (descriptor < 0)
        return;
    if (descriptor_read(descriptor, MAPS_MAX, &maps))
        target_set_mappings(target, maps.text);
    close(descriptor);
    if (target->is_emulated)
        emulated_code_find(target);
    if (!target->executable)
        executable_find(target);
}

void target_read_process_record(struct target *target, uint64_t address)
{
    struct wire_process process;
    if (!target_read(target, address, &process, sizeof process) || process.magic != WIRE_MAGIC ||
        process.version != WIRE_VERSION)
        return;
    target->process_record = address;
    const char *start = target_string(target, target->arena, process.start_directory, PATH_MAX);
    if (text_starts(start, "/"))
        target->start_directory = start;
    size_t size = process.arguments_size < COMMAND_LINE_MAX ? process.arguments_size : 0;
    char *arguments = arena_alloc(target->arena, size);
    if (size && target_read(target, process.arguments, arguments, size))
        target->argv = target_strings(target, arguments, size);
}

static void first_environment_read(struct target *target)
{
    struct buffer entries = buffer_in(target->arena);
    int descriptor = first_file_take(target, WIRE_FILE_ENVIRONMENT);
    if (descriptor < 0)
        return;
    if (descriptor_read(descriptor, ENVIRONMENT_MAX, &entries))
        target->first_environment = target_strings(target, entries.text, entries.length);
    close(descriptor);
}

static void held_threads_read(struct target *target, uint64_t address)
{
    struct wire_held_thread held;
    uint64_t words[MCONTEXT_WORDS];
    for (int count = 0; count < HELD_THREADS_MAX && target_read(target, address, &held, sizeof held); count++) {
        if (target_read(target, held.registers, words, sizeof words))
            VECTOR_PUSH(target->arena, &target->threads,
                        {held.tid, arena_strndup(target->arena, held.name, sizeof held.name),
                         architecture.registers_from_mcontext(words), held.thread_pointer, -1,
                         .context = held.registers});
        address = held.next;
    }
}

static int thread_compare(const void *left, const void *right)
{
    return COMPARE(((const struct target_thread *)left)->tid, ((const struct target_thread *)right)->tid);
}

void shim_target_update(struct target *target, const struct wire_event *event)
{
    struct arena *arena = target->arena;
    target_forget_memory(target);
    if (!target->process_record)
        target_read_process_record(target, event->process);
    target->pid = event->pid;
    target->is_private = event->flags & (WIRE_UNDUMPABLE | WIRE_SECURE);
    memcpy(&target->signal, event->siginfo, sizeof target->signal);
    target->page_fault = architecture.mcontext_page_fault(event->registers);
    target->last_trap = architecture.mcontext_last_trap(event->registers);
    target->threads.count = 0;
    VECTOR_PUSH(arena, &target->threads,
                {event->tid, arena_strndup(arena, event->thread_name, sizeof event->thread_name),
                 architecture.registers_from_mcontext(event->registers), event->thread_pointer, -1,
                 .context = event->type == WIRE_EVENT_CRASH ? event->subject : 0});
    target->dying_thread = (struct dying_thread){event->tid, target->signal.si_signo, target->threads.items[0].name,
                                                 event->flags & WIRE_MAY_DUMP_CORE};
    _Static_assert(sizeof event->vectors == VECTOR_REGISTER_COUNT * VECTOR_REGISTER_SIZE, "the shim sends them all");
    if (event->flags & WIRE_HAS_VECTORS)
        registers_set_vectors(&target->threads.items[0].registers,
                              arena_copy(arena, event->vectors, sizeof event->vectors));
    held_threads_read(target, event->held_threads);
    qsort(target->threads.items + 1, target->threads.count - 1, sizeof *target->threads.items, thread_compare);
}

struct target *shim_target_open(struct arena *arena, int socket, const struct wire_event *event)
{
    static const struct target_backend backend = {shim_read, shim_open_mapping, shim_open_proc};
    struct connection *connection = ARENA_NEW(arena, struct connection);
    connection->socket = socket;
    for (int *file = connection->files; file < connection->files + WIRE_FIRST_FILE_COUNT; file++) {
        *file = -1;
        if (event->flags & WIRE_BRINGS_FILES)
            reply_receive(socket, (struct iovec){0}, file);
    }
    descriptor_defer_close(arena, connection->files[WIRE_FILE_MEMORY]);
    struct target *target = target_create(arena, &backend, connection);
    target->is_live = true;
    target->is_emulated = event->flags & WIRE_EMULATED;
    target->cwd = path_current_directory(arena); // inherited from the program
    first_environment_read(target);
    shim_target_read_mappings(target);
    shim_target_update(target, event);
    return target;
}
