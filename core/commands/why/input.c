#include "core/commands/why/input.h"

#include "core/base/error.h"
#include "core/base/file.h"
#include "core/commands/why/lending.h"
#include "core/target/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum { BLOCK_BYTES = 64 << 10 };

#define STOP_SIGNAL SIGRTMAX

static sigset_t stop_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, STOP_SIGNAL);
    return signals;
}

// Returns twice, as fork does. The helper has every signal blocked.
static int helper_fork(int unneeded)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    int parent = getpid(), pid = fork();
    if (pid) {
        sigprocmask(SIG_SETMASK, &before, NULL);
        return pid;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(0);
    signal(STOP_SIGNAL, SIG_DFL);
    close(unneeded);
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    return 0;
}

// It stays until it is told to stop, so that its pid stays its own.
static _Noreturn void helper_rest(int from, int to)
{
    close(from);
    close(to);
    sigset_t stop = stop_signals();
    sigprocmask(SIG_UNBLOCK, &stop, NULL);
    for (;;)
        pause();
}

static void helper_stop(int *helper)
{
    if (*helper > 0 && kill(*helper, STOP_SIGNAL) == 0 && kill(*helper, SIGCONT) == 0)
        waitpid(*helper, NULL, 0);
    *helper = 0;
}

// `to` may be -1.
static int copier_start(int from, int to, int unneeded)
{
    int pid = helper_fork(unneeded);
    if (pid)
        return pid;
    sigset_t stop = stop_signals();
    sigprocmask(SIG_UNBLOCK, &stop, NULL);
    static char block[BLOCK_BYTES];
    for (ssize_t size; (size = read(from, block, sizeof block)) > 0;)
        if (to >= 0 && !descriptor_write(to, block, (size_t)size))
            break;
    helper_rest(from, to);
}

static int lender_start(struct loan loan, int unneeded)
{
    fcntl(loan.to, F_SETFL, O_NONBLOCK);
    loan_renew(&loan); // what is waiting already must be there for the command's first read
    int pid = helper_fork(unneeded);
    if (pid)
        return pid;
    sigset_t stop = stop_signals();
    // A process that the command has left in the background still needs its input, for as long as it holds it open.
    if (loan_serve(&loan, signalfd(-1, &stop, 0)) && fork() == 0) {
        loan.record = -1;
        loan_serve(&loan, -1);
        _exit(0);
    }
    helper_rest(loan.from, loan.to);
}

static bool pipe_become_input(const int ends[2], int helper)
{
    bool is_ready = helper > 0 && dup2(ends[0], STDIN_FILENO) == STDIN_FILENO;
    close(ends[0]);
    close(ends[1]);
    return is_ready;
}

bool input_start(struct arena *arena, struct input *input)
{
    struct stat file;
    *input =
        (struct input){.record = -1, .offset = lseek(STDIN_FILENO, 0, SEEK_CUR), .is_terminal = isatty(STDIN_FILENO)};
    if (fstat(STDIN_FILENO, &file) != 0 || (!S_ISFIFO(file.st_mode) && !S_ISSOCK(file.st_mode)))
        return true;
    input->record = temporary_file_open(arena);
    int ends[2];
    if (input->record >= 0 && pipe2(ends, O_CLOEXEC) == 0) {
        input->helper =
            lender_start((struct loan){STDIN_FILENO, ends[1], input->record, 0, S_ISSOCK(file.st_mode)}, ends[0]);
        if (pipe_become_input(ends, input->helper))
            return true;
    }
    complain("standard input cannot be kept for another run: %s", strerror(errno));
    return false;
}

bool input_replay(struct input *input)
{
    input_stop(input);
    if (input->is_terminal)
        return freopen("/dev/null", "r", stdin);
    if (input->record < 0)
        return input->offset < 0 || lseek(STDIN_FILENO, input->offset, SEEK_SET) >= 0;
    int ends[2];
    if (lseek(input->record, 0, SEEK_SET) != 0 || pipe2(ends, O_CLOEXEC) != 0)
        return false;
    input->helper = copier_start(input->record, ends[1], ends[0]);
    return pipe_become_input(ends, input->helper);
}

void input_stop(struct input *input)
{
    // The helper can then tell whether anyone else still reads its pipe.
    if (input->helper > 0 && !freopen("/dev/null", "r", stdin))
        close(STDIN_FILENO);
    helper_stop(&input->helper);
}

static struct relay terminal_open(void)
{
    struct relay relay = {-1, .reader = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)};
    const char *name = relay.reader >= 0 && unlockpt(relay.reader) == 0 ? ptsname(relay.reader) : NULL;
    relay.writer = name ? open(name, O_RDWR | O_NOCTTY | O_CLOEXEC) : -1;
    struct termios modes;
    if (tcgetattr(relay.writer, &modes) == 0) { // the real one will add the carriage returns
        modes.c_oflag &= ~(tcflag_t)OPOST;
        tcsetattr(relay.writer, TCSANOW, &modes);
    }
    return relay;
}

// `kept` may be -1.
static struct relay relay_start(int output, int kept)
{
    struct relay relay = {-1, .reader = -1};
    int ends[2];
    if (isatty(output))
        relay = terminal_open();
    else if (kept >= 0 && pipe2(ends, O_CLOEXEC) == 0)
        relay = (struct relay){ends[1], .reader = ends[0]};
    if (relay.writer >= 0)
        relay.helper = copier_start(relay.reader, kept, relay.writer);
    return relay;
}

struct silence silence_start(const struct capture *capture)
{
    struct silence silence = {.is_kept = capture, .are_one = capture && capture->output == capture->error};
    silence.relays[0] = relay_start(STDOUT_FILENO, capture ? capture->output : -1);
    silence.relays[1] =
        silence.are_one ? (struct relay){-1, .reader = -1} : relay_start(STDERR_FILENO, capture ? capture->error : -1);
    return silence;
}

void silence_apply(const struct silence *silence)
{
    int nothing = open("/dev/null", O_WRONLY | O_CLOEXEC);
    for (int output = STDOUT_FILENO; output <= STDERR_FILENO; output++) {
        int writer = silence->relays[output == STDERR_FILENO && !silence->are_one].writer;
        dup2(writer >= 0 ? writer : nothing, output);
    }
}

// It has written all once it sleeps with nothing left to read.
static void relay_drain(const struct relay *relay)
{
    enum { QUIET_ROUNDS = 2, ROUNDS_MAX = 10000, ROUND_US = 200 };
    for (int round = 0, quiet = 0; quiet < QUIET_ROUNDS && round < ROUNDS_MAX; round++, usleep(ROUND_US)) {
        SCOPED_ARENA(arena);
        bool is_empty = poll(&(struct pollfd){relay->reader, POLLIN, 0}, 1, 0) == 0;
        quiet = is_empty && *proc_status_field(arena, relay->helper, "State") == 'S' ? quiet + 1 : 0;
    }
}

void silence_stop(struct silence *silence)
{
    for (struct relay *relay = silence->relays; relay < silence->relays + COUNT_OF(silence->relays); relay++) {
        if (silence->is_kept && relay->helper > 0)
            relay_drain(relay);
        helper_stop(&relay->helper);
        if (relay->writer >= 0)
            close(relay->writer);
        if (relay->reader >= 0)
            close(relay->reader);
    }
}
