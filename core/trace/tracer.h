// Runs a command under ptrace, and tells a client what its threads do. It knows nothing of what is being asked.
#pragma once

#include "core/arch/architecture.h"

enum trace_result {
    TRACE_FINISHED,
    TRACE_INTERRUPTED,
    TRACE_TOO_SLOW,
    TRACE_NOT_STARTED,
    TRACE_DENIED,
    TRACE_NO_WATCHPOINTS,
    TRACE_EXCLUSIVE_ACCESS
};

// A thread. An exec clears the client's part, which a new thread or process inherits.
struct task {
    int tid;
    void *state; // the client's; a task without any is let go if it runs a debugger
    struct watchpoint points[WATCHPOINT_COUNT];
    unsigned number, hit_count; // in the order of their making; the client's
    int64_t held_until_ns;      // set by the client at a hit, to keep it stopped so long; else 0

    // A new one may stop before or after its parent has told of it, and must wait for both.
    bool is_alive, is_announced, has_started;
    unsigned stepped_points; // a bit for each that is taken away while one instruction runs
    unsigned touched_points; // those among them on data that the instruction may reach
};

// The task is stopped meanwhile. Any but the first may be NULL.
struct trace_client {
    void (*release)(void *state);
    // Before it gets one. Returns whether to let it go.
    bool (*see_signal)(void *context, struct task *task, int signal);
    void (*see_exec)(void *context, struct task *task);
    // Returns the child's state.
    void *(*inherit)(void *state, int child, bool shares_memory);
    // A bit for each point: for data after the access, for code before the instruction.
    void (*see_hits)(struct task *task, unsigned hits);
    void (*see_exit)(void *context, struct task *task, int status);
    // It is making a thread, which will get its points.
    void (*precede_thread)(struct task *parent);
    // Whether the run has told all that it was to. No task need be stopped.
    bool (*is_done)(void *context);
};

struct trace_request {
    char **command;
    const struct trace_client *client; // with none, ptrace only serves to end all processes, and may be denied
    void *context;
    void (*prepare)(const void *argument); // in the command's process
    const void *argument;
    double seconds;
    // Is called several times a second, and returns whether to end the run. It may be NULL.
    bool (*should_end)(void *watch);
    void *watch;
    bool is_untraced;     // for a run with no client that must be as the user's own
    bool forwards_signal; // that interrupts it, and gives the command some time to end
    int *status;          // is given the command's, if that ends by itself; may be NULL
};

// All signals must be blocked. No traced process is left when this returns.
enum trace_result command_trace(const struct trace_request *request);
// Returns 0 in the child, once that is traced, and -1 on failure.
int traced_fork(long more_options);
