// The interpreters whose scripts' frames stand between the native ones. core/runtime/interpreters.c has the rows.
#pragma once

#include "core/report/report.h"

struct examination;
struct settings;
struct stack;
struct target_thread;

// In bytes from 1. A length of 0 underlines nothing.
struct underline {
    int column, length;
};

enum frame_role {
    FRAME_IS_ORDINARY,
    FRAME_IS_GLUE, // generated code between a script and native code
    FRAME_JOINS_THREAD,
    FRAME_RUNS_TESTS,
    FRAME_AWAITS_WORK,
};

struct interpreter {
    const char *language, *name; // as in a frame, and for people
    bool (*owns_module)(const char *path);

    // With a target. `detect` returns the row's own state, or NULL if there is none of a version that it can read.
    void *(*detect)(struct examination *examination);
    bool (*runs_in)(struct examination *examination, const struct target_thread *thread);
    // Puts the thread's scripted frames between its native ones, which come from `stack`.
    void (*weave)(struct examination *examination, const struct target_thread *thread, struct stack *stack,
                  struct thread *reported);
    // The same for a stack that the shim has recorded, with its wire_script_stack.
    void (*weave_recorded)(struct examination *examination, uint64_t script, struct frames *frames);
    // Makes a wire_script_exception what the report is about. False if it cannot be read.
    bool (*read_exception)(struct examination *examination, uint64_t address);
    // Observes a call of its own functions by a thread that does not hold its lock.
    void (*check_lock)(struct examination *examination);
    struct report_values (*locals)(struct examination *examination, const struct frame *frame, size_t limit);

    // With frames alone, as of a log or a saved report. All but the last two are asked about native frames too.
    void (*map_generated)(struct report *report, const struct settings *settings, struct frame *frame);
    enum frame_role (*role)(const struct frame *frame);
    const char *(*package)(struct arena *arena, const struct frame *frame); // or NULL
    void (*hide_library_code)(struct frames *frames);                       // that no path tells
    // Returns whether the process's own command line will not do. `words` may then stay empty.
    bool (*rerun)(struct arena *arena, const struct report *report, struct strings *words);

    // With its source.
    const char *(*without_comment)(struct arena *arena, const char *line);
    struct underline (*underline)(const struct frame *frame, const char *line);
    bool (*is_heading)(const char *line);
    // Whether the line can be the heading of the frame's function. If not, the file has changed.
    bool (*heading_fits)(const struct frame *frame, const char *line);
    // Names what the culprit has called as its line does.
    void (*callee_spell)(struct report *report);
};

// It ends in NULL.
extern const struct interpreter *const interpreters[];

#define FOR_EACH_INTERPRETER(row) for (const struct interpreter *const *row = interpreters; *(row); (row)++)

// These are NULL for native code. The frame may be NULL.
const struct interpreter *interpreter_of(const struct frame *frame);
// The same, or the one in whose language native code was written.
const struct interpreter *frame_syntax(const struct frame *frame);
const struct interpreter *interpreter_of_module(const char *path);
enum frame_role frame_role(const struct frame *frame);
