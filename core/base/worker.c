#include "core/base/worker.h"

#include "core/base/clock.h"
#include "core/base/worker_board.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

// Each attempt gets this part of the time that is left.
#define ATTEMPT_SHARE 0.75
// However short the deadline, the last attempt and a committed job get this long: they do only what cannot stall.
#define FINISH_NS (2 * NS_PER_SECOND)

enum { ATTEMPTS_MAX = 5, LATE_ATTEMPTS_MAX = 2, BLOCK_BYTES = 16 << 10 };
enum { STACK_BYTES = 4 << 20, STACK_GUARD_BYTES = 256 << 10 };

enum outcome { OUTCOME_DONE, OUTCOME_DIED, OUTCOME_LATE };

// Of one request.
struct progress {
    unsigned attempt, late_attempts;
    bool is_last;
};

struct worker {
    worker_job *job;
    void *argument;
    struct worker_board *board;
    size_t skipped_count;
    int pid, socket; // the pid is 0 while there is no process
    int64_t finish_ns;
    struct progress inherited;
};

void worker_stop(struct worker *worker)
{
    if (!worker->pid)
        return;
    kill(worker->pid, SIGKILL);
    while (waitpid(worker->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    close(worker->socket);
    worker->pid = 0;
}

static void worker_release(void *argument)
{
    struct worker *worker = argument;
    worker_stop(worker);
    if (worker->board)
        munmap(worker->board, sizeof *worker->board);
}

struct worker *worker_create(struct arena *arena, worker_job *job, void *argument)
{
    struct worker *worker = arena_copy(arena, &(struct worker){.job = job, .argument = argument}, sizeof *worker);
    arena_defer(arena, worker_release, worker);
    return worker;
}

// A message is its size and then its bytes.
static bool message_send(int socket, const void *bytes, size_t size)
{
    struct iovec parts[] = {{&size, sizeof size}, {(void *)bytes, size}};
    ssize_t sent = sendmsg(socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL);
    // Being stopped and continued can cut a long one short.
    for (size_t done = (size_t)sent - sizeof size; sent > 0 && done < size; done += (size_t)sent)
        sent = send(socket, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
    return sent > 0;
}

// Returns false once the attempt's time is up.
static bool socket_await(struct worker *worker)
{
    struct worker_board *board = worker->board;
    struct pollfd reply = {worker->socket, POLLIN, 0};
    for (;;) {
        bool is_committed = board->phase == ATTEMPT_COMMITTED;
        int64_t left_ns =
            board->started_ns + board->allowed_ns + (is_committed ? worker->finish_ns : 0) - clock_now_ns();
        struct timespec left = {left_ns > 0 ? left_ns / NS_PER_SECOND : 0, left_ns > 0 ? left_ns % NS_PER_SECOND : 0};
        if (ppoll(&reply, 1, worker->finish_ns ? &left : NULL, NULL) > 0)
            return true;
        if (worker->finish_ns && left_ns <= 0 &&
            (is_committed || attempt_settle(board, ATTEMPT_ABANDONED) != ATTEMPT_COMMITTED))
            return false;
    }
}

// `watched` is NULL in the worker, which waits as long as it takes.
static enum outcome message_receive(int socket, struct worker *watched, struct buffer *message)
{
    size_t left;
    if (watched && !socket_await(watched))
        return OUTCOME_LATE;
    if (recv(socket, &left, sizeof left, MSG_WAITALL) != sizeof left)
        return OUTCOME_DIED;
    while (left) {
        char block[BLOCK_BYTES];
        if (watched && !socket_await(watched))
            return OUTCOME_LATE;
        ssize_t size = recv(socket, block, left < sizeof block ? left : sizeof block, 0);
        if (size <= 0)
            return OUTCOME_DIED;
        buffer_add_bytes(message, block, (size_t)size);
        left -= (size_t)size;
    }
    return OUTCOME_DONE;
}

static bool request_serve(struct worker *worker, int socket)
{
    SCOPED_ARENA(arena);
    struct buffer request = buffer_in(arena), reply = buffer_in(arena);
    if (message_receive(socket, NULL, &request) != OUTCOME_DONE)
        return false;
    worker->job(&request, &reply, worker->argument);
    worker_commit();
    return message_send(socket, reply.text, reply.length);
}

static struct {
    struct worker *worker;
    int socket, supervisor;
} own_post;

static _Noreturn void requests_serve(void)
{
    while (getppid() == own_post.supervisor && request_serve(own_post.worker, own_post.socket))
        continue;
    _exit(0);
}

// The limit on the stack is the crashed program's, and may be too low for libdw.
static bool stack_is_small(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < STACK_BYTES;
}

static void stack_switch(void (*function)(void))
{
    ucontext_t context;
    char *stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED || mprotect(stack, STACK_GUARD_BYTES, PROT_NONE) != 0 || getcontext(&context) != 0)
        return;
    context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    makecontext(&context, function, 0);
    setcontext(&context);
}

static _Noreturn void worker_main(struct worker *worker, int socket, int supervisor)
{
    own_board = worker->board;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0}); // its core could replace the one being read
    heap_prepare();
    own_post = (__typeof__(own_post)){worker, socket, supervisor};
    if (stack_is_small())
        stack_switch(requests_serve);
    requests_serve();
}

static bool process_start(struct worker *worker)
{
    int ends[2], supervisor = getpid();
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    int pid = fork(), cause = errno;
    if (pid == 0) {
        close(ends[0]);
        worker_main(worker, ends[1], supervisor);
    }
    close(ends[1]);
    if (pid < 0)
        close(ends[0]);
    worker->pid = pid > 0 ? pid : 0;
    worker->socket = ends[0];
    errno = cause;
    return pid > 0;
}

// `file` may be -1.
static bool board_map(struct worker *worker, int file)
{
    void *page =
        mmap(NULL, sizeof *worker->board, PROT_READ | PROT_WRITE, MAP_SHARED | (file < 0 ? MAP_ANONYMOUS : 0), file, 0);
    worker->board = page == MAP_FAILED ? NULL : page;
    return worker->board;
}

static void attempt_prepare(struct worker *worker, unsigned attempt, bool is_last, int64_t left_ns)
{
    struct worker_board *board = worker->board;
    board->attempt = attempt;
    board->skips_all = is_last;
    board->allowed_ns = is_last ? worker->finish_ns : (int64_t)((double)left_ns * ATTEMPT_SHARE) + 1;
    board->allowed_ns = worker->finish_ns ? board->allowed_ns : 0;
    board->depth = 0;
    board->phase = ATTEMPT_RUNNING;
    board->started_ns = clock_now_ns();
}

// Returns false if it was in no step, so that nothing in particular can be blamed.
static bool failed_step_skip(struct worker *worker)
{
    struct worker_board *board = worker->board;
    if (!board->depth || board->depth > STEP_DEPTH_MAX)
        return false;
    board->skipped[worker->skipped_count++ % SKIPPED_STEPS_MAX] = board->steps[board->depth - 1];
    return true;
}

static void request_serve_here(struct worker *worker, const void *request, size_t size, struct buffer *reply)
{
    struct buffer copy = buffer_in(reply->arena);
    buffer_add_bytes(&copy, request, size);
    worker->job(&copy, reply, worker->argument);
}

static int64_t finish_time(int64_t whole_ns)
{
    return whole_ns > 0 && whole_ns < FINISH_NS ? FINISH_NS : whole_ns;
}

bool worker_ask(struct worker *worker, const void *request, size_t size, double seconds, struct buffer *reply)
{
    if (own_board) {
        request_serve_here(worker, request, size, reply);
        return true;
    }
    if (!worker->board && !board_map(worker, -1))
        return false;
    int64_t whole_ns = (int64_t)(seconds * NS_PER_SECOND), end_ns = clock_now_ns() + whole_ns;
    worker->finish_ns = finish_time(whole_ns);
    size_t reply_start = reply->length;
    bool is_last = worker->inherited.is_last;
    for (unsigned attempt = worker->inherited.attempt, late_attempts = worker->inherited.late_attempts;; attempt++) {
        int64_t left_ns = end_ns - clock_now_ns();
        is_last |= attempt == ATTEMPTS_MAX - 1 || late_attempts == LATE_ATTEMPTS_MAX || (seconds > 0 && left_ns <= 0);
        attempt_prepare(worker, attempt, is_last, left_ns);
        if (!worker->pid && !process_start(worker))
            return false;
        enum outcome outcome =
            message_send(worker->socket, request, size) ? message_receive(worker->socket, worker, reply) : OUTCOME_DIED;
        if (outcome == OUTCOME_DONE)
            return true;
        worker_stop(worker);
        buffer_cut(reply, reply_start);
        errno = outcome == OUTCOME_LATE ? ETIMEDOUT : ECHILD;
        if (is_last || worker->board->phase == ATTEMPT_COMMITTED)
            return false;
        late_attempts += outcome == OUTCOME_LATE;
        is_last = !failed_step_skip(worker);
    }
}

bool worker_ask_or_serve(struct worker *worker, const void *request, size_t size, double seconds, struct buffer *reply)
{
    if (worker_ask(worker, request, size, seconds, reply))
        return true;
    if (errno == ETIMEDOUT || errno == ECHILD)
        return false;
    worker_become();
    return worker_ask(worker, request, size, seconds, reply);
}

bool worker_may_serve_here(void)
{
    return !own_board && !stack_is_small();
}

double worker_first_share(double seconds)
{
    return seconds * ATTEMPT_SHARE;
}

int worker_share_board(struct worker *worker)
{
    int file = memfd_create("steps", MFD_CLOEXEC);
    if (file >= 0 && ftruncate(file, sizeof *worker->board) == 0 && board_map(worker, file))
        return file;
    if (file >= 0)
        close(file);
    return -1;
}

void worker_serve_here(struct worker *worker, const void *request, size_t size, double seconds, struct buffer *reply)
{
    int64_t whole_ns = (int64_t)(seconds * NS_PER_SECOND);
    worker->finish_ns = finish_time(whole_ns);
    attempt_prepare(worker, 0, false, whole_ns);
    own_board = worker->board;
    request_serve_here(worker, request, size, reply);
}

bool worker_inherit(struct worker *worker, int board)
{
    worker->inherited.attempt = 1;
    if (board < 0 || !board_map(worker, board))
        return true;
    worker->inherited.late_attempts = clock_now_ns() - worker->board->started_ns >= worker->board->allowed_ns;
    worker->inherited.is_last = worker->board->started_ns && !failed_step_skip(worker);
    return worker->board->phase != ATTEMPT_COMMITTED;
}
