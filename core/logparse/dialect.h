// What each log format provides, and the tools that they share. Patterns match anywhere in a line, so prefixes do not
// matter.
#pragma once

#include "core/report/report.h"

#include <regex.h>

enum line_fit { LINE_UNRELATED, LINE_TAKEN, LINE_LAST };

struct trace {
    struct arena *arena;
    struct report *report;
    struct frames *stack;      // where frames go now; NULL drops them
    int frame_count;           // in that stack, dropped ones too
    const char *label;         // the dialect's own
    bool is_doubtful;          // no report comes of it while this is set
    int number, stage;         // the dialect's own
    void *state;               // likewise
    const char *program;       // the last one that the log named, or NULL
    const char *previous_line; // while `begin` runs: the line before, or "" if that was another process's
    const struct last_words *last_words;
    int patience; // these two start as the dialect's
    bool has_last_line;
    bool awaits_frames;       // its stack has yet to reach its outermost frame
    bool is_mixed;            // with another's that has no prefix of its own; no report comes of it while this is set
    bool is_place_certain;    // its innermost frame has been read, and cannot have been that other's
    bool has_rival_place;     // the same of that other's
    bool has_more_reports;    // so `finish` is called again, with a new one
    bool awaits_rest;         // its last line broke off, and the rest will come without a prefix
    bool has_dropped_handler; // a signal handler's frames have gone
    size_t handler_frames;    // or this many have been kept
};

struct dialect {
    const char *cue;    // every first line has one of these, which are separated by '|'
    int patience;       // unrelated lines in a row that end a trace
    bool has_last_line; // so a trace without it was cut short
    enum line_fit (*begin)(struct trace *trace, const char *line);
    enum line_fit (*next)(struct trace *trace, const char *line);
    void (*finish)(struct trace *trace); // may be NULL
};

extern const struct dialect sanitizer_dialect, ubsan_dialect, gdb_dialect, valgrind_dialect, backtrace_dialect,
    kernel_dialect, kernel_memory_dialect, arm_kernel_dialect, bare_dialect, faulthandler_dialect, traceback_dialect,
    coredump_dialect, mpi_dialect, redis_dialect, glog_dialect, rust_dialect, go_dialect, jvm_dialect, lldb_dialect,
    gfortran_dialect, torch_dialect, ucx_dialect, ruby_dialect, pytest_dialect;

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

enum { THREADS_MAX = 64, GROUPS_MAX = 12 };

struct pattern {
    const char *text;
    bool is_compiled;
    regex_t compiled;
};

// Unmatched groups are NULL.
struct match {
    const char *groups[GROUPS_MAX];
};

bool pattern_match(struct pattern *pattern, struct arena *arena, const char *line, struct match *match);
// 0 for NULL.
uint64_t hex_number(const char *text);
int decimal_number(const char *text);

// What follows the first `mark` in the line, or NULL.
const char *line_after(const char *line, const char *mark);
// Where `part` last stands, or NULL.
const char *last_of(const char *text, const char *part);
// What follows the first "#12 " at or after `text`, or NULL.
const char *frame_number_find(const char *text, int *number);
// Where the run of bytes that are among `set` and end at `end` starts.
const char *span_back(const char *start, const char *end, const char *set);
// Where the word that ends at `end` starts.
const char *word_start(const char *start, const char *end);

// Frames go to this stack from now on.
void trace_start_stack(struct trace *trace, struct frames *stack);
// The same for a thread: the report's own, or a new one. NULL if there are too many, and then its frames are dropped.
struct thread *trace_start_thread(struct trace *trace, bool is_reports_own);
void trace_start_origin(struct trace *trace, enum role role);
void trace_add_frame(struct trace *trace, struct frame frame);
// Drops the frames read so far.
void trace_restart_stack(struct trace *trace);
// Puts `first`, which may be NULL, in the place of the stack's innermost `count` frames.
void trace_replace_innermost(struct trace *trace, size_t count, const struct frame *first);
// For a debugger's stack, at the frame that a signal handler returns to. The handler's frames go if it has only ended
// the program with a signal.
void trace_leave_handler(struct trace *trace);
// Whether a signal handler returns to this function, so that the frames above it are the handler's.
bool function_is_trampoline(const char *function);
// "module(symbol+0x12)[0x55d0c8a2b2a0]"
bool backtrace_frame_parse(struct arena *arena, const char *line, struct frame *frame);
// Whether its module lies where the earlier frames have it. In another process it would not.
bool backtrace_frame_agrees(const struct frames *earlier, const struct frame *frame);
// The lines of PyTorch's C++ frames, which may also follow a Python traceback.
bool torch_is_heading(const char *line);
bool torch_frame_parse(struct arena *arena, const char *line, struct frame *frame);
bool torch_frame_is_scripts(const struct frame *frame);
// File "main.py", line 5, in load
bool python_frame_parse(struct arena *arena, const char *line, struct frame *frame);
// "KeyError: 'port'". The message may be NULL.
bool python_exception_parse(struct arena *arena, const char *text, const char **name, const char **message);
// For tracebacks that list the innermost frame last. A long recursion is listed once, where it is innermost.
void python_frame_prepend(struct trace *trace, struct frame frame);
// What has been read so far led to the exception that comes next.
void python_chain_extend(struct trace *trace);
// Whether one of them is at that line of a file of that name, in whatever folder.
bool frames_hold_place(const struct frames *frames, const struct frame *place);
// Notes those of a debugger's "(this=0x0, size=3)" that are NULL.
void frame_set_arguments(struct arena *arena, struct frame *frame, const char *arguments);
// Splits "file:line:column".
void frame_set_place(struct arena *arena, struct frame *frame, const char *place);
// Sets the signal by its name, such as "SIGSEGV". `address` may be NULL.
void trace_set_signal(struct trace *trace, const char *name, const char *address);
// The same with si_code and si_addr, which decide whether the address means anything.
enum { SIGNAL_CODE_UNKNOWN = 1 << 16 };
void trace_set_fault(struct trace *trace, const char *name, int code, const char *address);
// The same with si_addr alone, where a sender's ids lie if the signal was sent.
void trace_set_unsure_fault(struct trace *trace, const char *name, const char *address);
// For a trace that says more than a signal, which it replaces. Both texts may be NULL.
void trace_announce(struct trace *trace, enum announced what, const char *name, const char *text);
// Says who sent the signal, as far as the whole trace shows that.
void trace_settle_signal(struct trace *trace);
