// The functions of CPython's row, which core/report/interpreter.h describes.
#pragma once

#include "core/runtime/python/calls.h"
#include "core/runtime/runtime.h"

#define PYTHON_LOCK "the GIL"

// Its program or library, by the file's name: python, python3.14t, libpython3.11.so.1.0.
bool path_is_python(const char *path);
void python_frames_weave(struct examination *examination, const struct target_thread *thread, struct stack *stack,
                         struct thread *reported);
void python_recorded_weave(struct examination *examination, uint64_t script, struct frames *frames);
bool python_exception_read(struct examination *examination, uint64_t address);
// The calls as frames, outside those of the native frames that lie inside the interpreter's.
struct frames python_frames_of(struct examination *examination, const struct python_calls *calls,
                               const struct frames *native);

void cython_frame_map(struct report *report, const struct settings *settings, struct frame *frame);
enum frame_role python_frame_role(const struct frame *frame);
const char *python_package(struct arena *arena, const struct frame *frame);
void python_executed_text_hide(struct frames *frames);
bool python_rerun(struct arena *arena, const struct report *report, struct strings *words);

const char *python_without_comment(struct arena *arena, const char *line);
struct underline python_underline(const struct frame *frame, const char *line);
bool python_is_heading(const char *line);
bool python_heading_fits(const struct frame *frame, const char *heading);
void python_callee_spell(struct report *report);
