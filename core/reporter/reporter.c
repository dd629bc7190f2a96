// The reporter takes each event from the shim, and leaves all else that is said about it to a worker. Only at a crash
// does it first try by itself, with the shim as its watchdog.
#include "core/reporter/reporter.h"

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/worker.h"
#include "core/reporter/conversation.h"
#include "core/runtime/shim/records.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void conversation_restart_clock(const struct conversation *conversation)
{
    shim_post(conversation->socket, WIRE_SET_DEADLINE,
              (uint64_t)(conversation->inspection.settings->deadline * 1000) + 1, NULL);
    worker_restart_clock();
}

// Only a lingering reporter gets a second event. Libraries may have come and gone since.
static void modules_refresh(struct conversation *conversation, bool has_fresh_mappings)
{
    struct target *target = conversation->inspection.target;
    uint64_t epoch = records_process(target).modules_epoch + conversation->event.modules_loaded;
    if (conversation->inspection.space && epoch == conversation->modules_epoch)
        return;
    if (!has_fresh_mappings)
        shim_target_read_mappings(target);
    conversation->inspection = inspection_open(target, conversation->inspection.settings);
    conversation->modules_epoch = epoch;
}

static bool event_answer(struct conversation *conversation)
{
    if (conversation->event.type >= WIRE_EVENT_EXPAND && conversation->event.type <= WIRE_EVENT_EXPORT)
        return serve_query(conversation);
    if (conversation->inspection.settings->disable)
        return serve_disabled(conversation);
    return conversation->event.type == WIRE_EVENT_RECOUNT ? serve_recount(conversation) : serve_report(conversation);
}

struct event_request {
    struct wire_event event;
    bool is_first; // so the target is already pointed at it
    int64_t due_ns;
    bool has_deadline; // the shim has been told
};

// In the worker. The reply is one byte: whether it did what the event asked.
static void event_job(const struct buffer *message, struct buffer *reply, void *argument)
{
    SCOPED_ARENA(arena);
    struct conversation *conversation = argument;
    struct event_request request;
    memcpy(&request, message->text, sizeof request);
    conversation->arena = arena;
    conversation->event = request.event;
    conversation->due_ns = request.due_ns;
    if (worker_attempt())
        shim_drop_stale_reply(conversation->socket, request.event.process, worker_attempt());
    else if (!request.has_deadline)
        conversation_restart_clock(conversation);
    if (!request.is_first)
        shim_target_update(conversation->inspection.target, &request.event);
    modules_refresh(conversation, request.is_first);
    buffer_repeat(reply, (char)event_answer(conversation), 1);
    shim_settle(conversation->socket);
}

// The shim has given us its socket as standard output and error too, where a library's message would pass for a
// request.
static void standard_streams_mute(void)
{
    int unwritable = open("/", O_PATH | O_CLOEXEC);
    dup2(unwritable, STDOUT_FILENO);
    dup2(unwritable, STDERR_FILENO);
    close(unwritable);
}

static void conversation_open(struct conversation *conversation, struct arena *arena, const struct wire_event *event)
{
    struct target *target = shim_target_open(arena, conversation->socket, event);
    struct settings *settings =
        settings_load(arena, &(struct settings_request){target->start_directory, target->executable, NULL,
                                                        event->flags & WIRE_SECURE});
    // These are for commands that a person runs. A crashing program waits for no server.
    settings->debuginfod = settings->sysroot = NULL;
    settings_find_core_folder(settings);
    conversation->inspection = (struct inspection){.settings = settings, .target = target};
}

static bool event_delegate(struct worker *worker, const struct event_request *request, double seconds)
{
    SCOPED_ARENA(arena);
    struct buffer reply = buffer_in(arena);
    // The program may have left no room for another process. The shim still holds this one to its deadline.
    return worker_ask_or_serve(worker, request, sizeof *request, seconds, &reply) && reply.text[0];
}

static bool crash_serve(const struct conversation *conversation, struct worker *worker, struct event_request *request,
                        double seconds)
{
    SCOPED_ARENA(arena);
    if (request->event.flags & WIRE_IS_RETRY) {
        int inherited = shim_inherit(conversation->socket);
        descriptor_defer_close(arena, inherited);
        return worker_inherit(worker, inherited) && event_delegate(worker, request, seconds);
    }
    if (!worker_may_serve_here())
        return event_delegate(worker, request, seconds);
    conversation_restart_clock(conversation);
    request->has_deadline = true;
    // Before the board is made, which the program's seccomp filter may kill for.
    shim_post(conversation->socket, WIRE_WATCH, (uint64_t)(worker_first_share(seconds) * 1000) + 1, NULL);
    int board = worker_share_board(worker);
    if (board < 0) {
        shim_post(conversation->socket, WIRE_WATCH, 0, NULL);
        shim_settle(conversation->socket);
        return event_delegate(worker, request, seconds);
    }
    shim_bequeath(conversation->socket, board);
    close(board);
    struct buffer reply = buffer_in(arena);
    worker_serve_here(worker, request, sizeof *request, seconds, &reply);
    shim_post(conversation->socket, WIRE_DONE, !reply.text[0], NULL);
    _exit(0); // no other event follows, and the program is waiting
}

bool reporter_serve(int socket)
{
    heap_prepare();
    putenv("TZ=:"); // our times are UTC, but glibc would read the zone's file all the same
    SCOPED_ARENA(arena);
    struct conversation conversation = {.socket = socket};
    struct worker *worker = worker_create(arena, event_job, &conversation);
    struct error error;
    for (struct event_request request = {.is_first = true}; shim_receive_event(socket, &request.event, &error);
         request.is_first = false) {
        if (request.is_first) {
            standard_streams_mute();
            conversation_open(&conversation, arena, &request.event);
        }
        double seconds = request.event.flags & WIRE_IS_RETRY ? (double)(request.event.number % INT_MAX) / 1000
                                                             : conversation.inspection.settings->deadline;
        request.due_ns = clock_now_ns() + (int64_t)(seconds * NS_PER_SECOND);
        request.has_deadline = false;
        bool has_succeeded = request.event.type == WIRE_EVENT_CRASH
                                 ? crash_serve(&conversation, worker, &request, seconds)
                                 : event_delegate(worker, &request, seconds);
        shim_post(socket, WIRE_DONE, !has_succeeded, NULL);
    }
    if (error.message[0])
        complain("%s", error.message);
    return !error.message[0];
}
