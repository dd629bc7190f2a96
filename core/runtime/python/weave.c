// Python frames among the native ones.
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/debuginfo/names.h"
#include "core/runtime/python/evaluations.h"
#include "core/runtime/python/python.h"
#include "core/stack/code.h"

// In a deep stack, a line that comes this often is a recursion's, and is listed once.
enum { FOLD_FROM = 32, DEEP_STACK = 200 };

// Where a host has the interpreter linked in, its own code shares the module.
static bool is_interpreters(const struct examination *examination, const struct frame *frame)
{
    const struct python *python = examination->interpreter_state;
    if (frame->module && path_is_python(frame->module))
        return true;
    if (!text_equal(frame->module, python->image->module->path))
        return false;
    if (!frame->file)
        return !text_equal(frame->function, "main") && !text_contains(frame->function, "::");
    return text_among(path_name(path_folder(examination->arena, frame->file)),
                      "Python Objects Modules Parser Include internal cpython clinic stringlib");
}

// How many of the stack's frames lie inside the one that holds the address, which is not one of the first `start`.
static size_t depth_of(const struct target *target, const struct stack_frames *frames, size_t start, uint64_t address)
{
    const struct mapping *stack = target_mapping(target, address);
    size_t depth = start;
    while (depth < frames->count && (frames->items[depth].frame_address <= address ||
                                     target_mapping(target, frames->items[depth].frame_address - 1) != stack))
        depth++;
    return address ? depth : frames->count;
}

static bool is_call_glue(const struct frame *frame)
{
    const char *module = frame->module ? path_name(frame->module) : "";
    return frame->interpreter || text_starts(module, "_ctypes.") || text_starts(module, "libffi");
}

// What a Python frame has called, given the frames inside it: "ctypes.string_at", or a native function.
static const char *callee_name(const struct examination *examination, const struct frames *inner)
{
    size_t count = inner->count;
    while (count && is_call_glue(&inner->items[count - 1]))
        count--;
    const struct frame *callee = count ? &inner->items[count - 1] : NULL;
    const char *module = callee && frame_is_script(callee)
                             ? python_frame_module(examination->interpreter_state, callee->script_frame)
                             : NULL;
    if (module && !text_equal(module, "__main__"))
        return arena_printf(examination->arena, "%s.%s", module, callee->function);
    return callee ? callee->function : NULL;
}

static struct frame frame_of(const struct python_call *call, size_t depth, int64_t count)
{
    const struct python_call_site *site = call->site;
    return (struct frame){.language = cpython.language,
                          .function = site->function,
                          .file = site->file,
                          .line = site->place.line,
                          .column = site->place.column,
                          .end_column = site->place.end_column,
                          .function_line = site->first_line,
                          .repeats = count >= FOLD_FROM ? count : 0,
                          .depth = depth,
                          .has_run_on = call->has_run_on,
                          .script_frame = call->frame};
}

static void natives_add(struct examination *examination, const struct frames *native, size_t *next, size_t depth,
                        struct frames *woven)
{
    for (; *next < native->count && native->items[*next].depth < depth; ++*next) {
        struct frame *frame = VECTOR_PUSH(examination->arena, woven, native->items[*next]);
        frame->interpreter = is_interpreters(examination, frame);
    }
}

// libc's innermost function is named for a processor or not at all, so that goes by the name that it was called by.
static const char *faulting_function(struct examination *examination, const struct frames *frames)
{
    const struct frame *frame = frames->items;
    while (frame + 1 < frames->items + frames->count && frame->module && path_is_libc(frame->module))
        frame++;
    if (frame == frames->items)
        return frame_is_script(frame) ? NULL : frame->function;
    const char *symbol = code_callee(examination->space, frame->address).symbol;
    return symbol ? name_as_called(examination->arena, symbol) : frame[-1].function;
}

static struct frames calls_weave(struct examination *examination, const struct python_calls *calls,
                                 const struct stack_frames *stack, const struct frames *native)
{
    SCOPED_ARENA(scratch);
    struct table counts = {0};
    FOR_EACH (call, &calls->list) {
        void **count = table_slot(scratch, &counts, (uintptr_t)call->site);
        *count = (void *)((intptr_t)*count + 1);
    }
    struct frames woven = {0};
    size_t next = 0, depth = 0;
    FOR_EACH (call, &calls->list) {
        void **count = table_slot(scratch, &counts, (uintptr_t)call->site);
        if (!*count)
            continue;
        depth = stack ? depth_of(examination->target, stack, depth, call->stack_address) : SIZE_MAX;
        natives_add(examination, native, &next, depth, &woven);
        struct frame frame = frame_of(call, stack ? depth : 0, calls->list.count >= DEEP_STACK ? (intptr_t)*count : 0);
        frame.callee = callee_name(examination, &woven);
        frame.is_calling = python_frame_is_calling(examination->interpreter_state, call->frame);
        VECTOR_PUSH(examination->arena, &woven, frame);
        *count = frame.repeats ? NULL : *count;
    }
    natives_add(examination, native, &next, SIZE_MAX, &woven);
    return woven;
}

struct frames python_frames_of(struct examination *examination, const struct python_calls *calls,
                               const struct frames *native)
{
    struct frames inner = {native->items, 0, 0};
    while (inner.count < native->count && !frame_is_script(&native->items[inner.count]) &&
           !is_interpreters(examination, &native->items[inner.count]))
        inner.count++;
    return calls_weave(examination, calls, NULL, &inner);
}

void python_recorded_weave(struct examination *examination, uint64_t script, struct frames *frames)
{
    SCOPED_ARENA(scratch);
    struct python_calls calls = python_calls_recorded(examination->interpreter_state, scratch, script);
    if (calls.list.count)
        *frames = python_frames_of(examination, &calls, frames);
}

void python_frames_weave(struct examination *examination, const struct target_thread *thread, struct stack *stack,
                         struct thread *reported)
{
    struct python *python = examination->interpreter_state;
    SCOPED_ARENA(scratch);
    struct python_calls calls = python_calls_of(python, scratch, thread);
    if (python->minor == 9 && calls.list.count)
        evaluations_match(examination, stack, &calls);
    struct frames woven = reported->frames = calls_weave(examination, &calls, &stack->frames, &reported->frames);
    reported->held_lock = python_id_is_of(python->gil_holder, thread) ? PYTHON_LOCK : NULL;
    if (calls.is_cut_short && !reported->cut_short)
        reported->cut_short = "the Python frames below the last one are damaged or half built";
    if (reported->crashed && woven.count)
        examination->report->faulting_function = faulting_function(examination, &woven);
}
