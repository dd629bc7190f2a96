// A thread's Python frames.
#pragma once

#include "core/runtime/python/interpreter.h"
#include "core/runtime/python/line_table.h"

// Frames that are at the same instruction share one.
struct python_call_site {
    const char *file, *function;
    int first_line;
    struct python_place place;
    bool is_made_up; // by a library, for a traceback
};

struct python_call {
    uint64_t frame;
    uint64_t stack_address; // inside the native frame that runs it; 0 in 3.9
    const struct python_call_site *site;
    bool has_run_on; // since an exception passed that site
};

struct python_calls {
    struct VECTOR_OF(struct python_call) list; // the innermost first
    bool is_cut_short;
};

struct python_calls python_calls_of(struct python *python, struct arena *arena, const struct target_thread *thread);
// From a wire_script_stack. Their frames are gone.
struct python_calls python_calls_recorded(struct python *python, struct arena *arena, uint64_t script);
struct python_calls python_calls_raised(struct python *python, struct arena *arena, uint64_t traceback);
// The `__name__` of a frame's module, or NULL.
const char *python_frame_module(const struct python *python, uint64_t frame);
// Whether it is known to be in a call, rather than iterating over or entering what a call has returned.
bool python_frame_is_calling(const struct python *python, uint64_t frame);
uint64_t python_frame_code(const struct python *python, uint64_t frame);
