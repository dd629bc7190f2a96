// The reporter, against a fake shim. The input is an event, a process record, and then the program's memory.
//
// That memory repeats through the lower half of the address space, so that most pointers lead to some record.
// The sample program is mapped too, so that some addresses have code and debug info.
#include "core/base/file.h"
#include "core/reporter/reporter.h"
#include "preload/wire/protocol.h"
#include "preload/wire/records.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PROCESS_ADDRESS = 0x1000, SAMPLE_ADDRESS = 0x400000, SAMPLE_END = 0x403000, PAGE = 4096 };

static struct fake_shim {
    struct wire_event event;
    struct wire_process process;
    const uint8_t *memory;
    size_t memory_size;
    int events_left, sample;
    struct wire_request request;
    bool wants_maps;
} shim;

// The linker sends the reporter's socket calls here.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
ssize_t __wrap_recv(int socket, void *buffer, size_t size, int flags);
ssize_t __wrap_sendmsg(int socket, const struct msghdr *message, int flags);
ssize_t __wrap_recvmsg(int socket, struct msghdr *message, int flags);
struct settings *__wrap_settings_load(struct arena *arena, const struct settings_request *request);
struct settings *__real_settings_load(struct arena *arena, const struct settings_request *request);

int __wrap_dup2(int from, int to);

// The fuzzer keeps its standard error.
int __wrap_dup2(int from, int to)
{
    (void)from;
    return to;
}

// Loaded once, and from no variable, so that nothing is saved anywhere.
struct settings *__wrap_settings_load(struct arena *arena, const struct settings_request *request)
{
    (void)request;
    static const struct settings *built_in;
    if (!built_in)
        built_in = __real_settings_load(arena_create(), &(struct settings_request){"/", NULL, NULL, true});
    struct settings *settings = arena_copy(arena, built_in, sizeof *built_in);
    settings->arena = arena;
    return settings;
}

ssize_t __wrap_recv(int socket, void *buffer, size_t size, int flags)
{
    (void)socket, (void)flags;
    memcpy(buffer, &shim.event, size);
    return shim.events_left-- > 0 ? (ssize_t)size : 0;
}

ssize_t __wrap_sendmsg(int socket, const struct msghdr *message, int flags)
{
    static const char maps[] = "/proc/self/maps";
    (void)socket, (void)flags;
    const struct iovec *text = &message->msg_iov[1];
    memcpy(&shim.request, message->msg_iov[0].iov_base, sizeof shim.request);
    if (text->iov_len > WIRE_TEXT_MAX || shim.request.size > WIRE_READ_MAX)
        abort();
    shim.wants_maps = text->iov_len == strlen(maps) && memcmp(text->iov_base, maps, text->iov_len) == 0;
    return (ssize_t)(sizeof shim.request + text->iov_len);
}

static bool page_fill(uint64_t address, uint8_t *page)
{
    if (address >= SAMPLE_ADDRESS && address < SAMPLE_END)
        return pread(shim.sample, page, PAGE, (off_t)(address - SAMPLE_ADDRESS)) == PAGE;
    // The gaps end strings and stacks that would otherwise run on.
    if (address >> 63 || address / PAGE % 4 == 3)
        return false;
    for (size_t done = 0, part; done < PAGE; done += part) {
        size_t from = (address + done) % shim.memory_size;
        part = shim.memory_size - from < PAGE - done ? shim.memory_size - from : PAGE - done;
        memcpy(page + done, shim.memory + from, part);
    }
    if (address == PROCESS_ADDRESS)
        memcpy(page, &shim.process, sizeof shim.process);
    return true;
}

static int requested_file(void)
{
    SCOPED_ARENA(arena);
    const char *maps = arena_printf(arena,
                                    "1000-100000 rw-p 0 0:0 0 [stack]\n400000-401000 r--p 0 0:0 1 %1$s\n"
                                    "401000-402000 r-xp 1000 0:0 1 %1$s\n402000-403000 r--p 2000 0:0 1 %1$s\n",
                                    getenv("FUZZ_SAMPLE"));
    return shim.wants_maps ? fuzz_file(maps, strlen(maps)) : dup(shim.sample);
}

ssize_t __wrap_recvmsg(int socket, struct msghdr *message, int flags)
{
    (void)socket, (void)flags;
    const struct iovec *answer = &message->msg_iov[1];
    struct wire_reply reply = {shim.request.type != WIRE_OPEN_INODE};
    for (size_t done = 0; done < answer->iov_len; done += PAGE)
        reply.succeeded &= page_fill(shim.request.number + done, (uint8_t *)answer->iov_base + done);
    memcpy(message->msg_iov[0].iov_base, &reply, sizeof reply);
    if (shim.request.type == WIRE_OPEN)
        memcpy(CMSG_DATA(CMSG_FIRSTHDR(message)), &(int){requested_file()}, sizeof(int));
    return (ssize_t)(sizeof reply + answer->iov_len);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

// Gives the fuzzer a short way to addresses in the sample's code: a word whose top byte is 0xc0 or more becomes one.
static void code_addresses_plant(uint8_t *bytes, size_t size)
{
    for (uint64_t at = 0, word; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        word = word >> 62 == 3 && word >> 56 != 0xff ? SAMPLE_ADDRESS + PAGE + word % (PAGE / 2) : word;
        memcpy(bytes + at, &word, sizeof word);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    // Recounts and exports write to a path that the program names, so they are left out.
    static const uint32_t types[] = {WIRE_EVENT_CRASH, WIRE_EVENT_ERROR, WIRE_EVENT_SANITIZER, WIRE_EVENT_EXPAND,
                                     WIRE_EVENT_SUMMARY};
    size_t head = sizeof shim.event + sizeof shim.process;
    if (size < head + sizeof(uint64_t))
        return 0;
    SCOPED_ARENA(arena);
    uint8_t *bytes = arena_copy(arena, data, size);
    code_addresses_plant(bytes, size);
    shim = (struct fake_shim){.memory = bytes + head, .memory_size = (size - head) / 8 * 8};
    memcpy(&shim.event, bytes, sizeof shim.event);
    memcpy(&shim.process, bytes + sizeof shim.event, sizeof shim.process);
    shim.events_left = 1 + (shim.event.version == 2);
    shim.event.magic = shim.process.magic = WIRE_MAGIC;
    shim.event.version = shim.process.version = WIRE_VERSION;
    shim.event.type = types[shim.event.type % COUNT_OF(types)];
    shim.event.flags &= ~(uint32_t)(WIRE_BRINGS_FILES | WIRE_IS_RETRY);
    shim.event.process = PROCESS_ADDRESS;
    shim.sample = file_open(getenv("FUZZ_SAMPLE"), &(struct error){0});
    descriptor_defer_close(arena, shim.sample);
    if (shim.sample < 0 || !reporter_serve(-1))
        abort();
    return 0;
}
