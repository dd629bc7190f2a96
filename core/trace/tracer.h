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

    // A new one may stop before or after its parent has told of it, and must wait for both.
    bool is_alive, is_announced, has_started;
    unsigned stepped_points; // a bit for each that is taken away while one instruction runs
};

// The task is stopped meanwhile. Any but the first two may be NULL.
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
};

struct trace_request {
    char **command;
    const struct trace_client *client; // with none, ptrace only serves to end all processes, and may be denied
    void *context;
    void (*prepare)(const void *argument); // in the command's process
    const void *argument;
    double seconds;
};

// All signals must be blocked. No traced process is left when this returns.
enum trace_result command_trace(const struct trace_request *request);
// Returns 0 in the child, once that is traced, and -1 on failure.
int traced_fork(long more_options);
