#include "core/runtime/python/lock.h"

#include "core/base/path.h"
#include "core/base/text.h"
#include "core/runtime/python/interpreter.h"
#include "core/runtime/python/python.h"
#include "core/stack/code.h"

#include <signal.h>

// The interpreter lets go of the lock itself further in, around its own work.
enum { FRAMES_INSIDE_MAX = 12 };

static bool needs_lock(const char *function)
{
    static const char *const free_ones[] = {"PyGILState_",
                                            "PyEval_RestoreThread",
                                            "PyEval_AcquireThread",
                                            "PyEval_AcquireLock",
                                            "PyMem_Raw",
                                            "PyMutex_",
                                            "PyThread_",
                                            "PyThreadState_New",
                                            "PyThreadState_Delete",
                                            "PyThreadState_Swap",
                                            "PyInterpreterState_",
                                            "PyConfig_",
                                            "PyPreConfig_",
                                            "PyStatus_",
                                            "PyWideStringList_",
                                            "PyOS_",
                                            "PyImport_AppendInittab",
                                            "PyImport_ExtendInittab",
                                            "Py_AddPendingCall",
                                            "Py_Initialize",
                                            "Py_PreInitialize",
                                            "Py_IsInitialized",
                                            "Py_Main",
                                            "Py_BytesMain",
                                            "Py_RunMain",
                                            "Py_Finalize",
                                            "Py_Exit",
                                            "Py_Set",
                                            "Py_Get",
                                            "Py_DecodeLocale",
                                            "Py_EncodeLocale",
                                            "Py_FatalError",
                                            "_Py_FatalError"};
    return (text_starts(function, "Py") || text_starts(function, "_Py")) &&
           !text_starts_any(function, free_ones, COUNT_OF(free_ones));
}

// Other interpreters may have a lock each.
static bool lock_is_known_elsewhere(const struct python *python, const struct target_thread *thread)
{
    if (python->is_free_threaded || python->interpreter_count != 1)
        return false;
    return !python->is_gil_locked || (python->gil_holder && !python_id_is_of(python->gil_holder, thread));
}

void python_lock_check(struct examination *examination)
{
    const struct python *python = examination->interpreter_state;
    struct report *report = examination->report;
    const struct stack_frames *frames = &examination->stack.frames;
    if (report->seen.signal.sender == SENDER_OTHER ||
        !lock_is_known_elsewhere(python, examination->target->threads.items))
        return;
    FOR_EACH (frame, report_frames(report))
        if (frame_is_script(frame) && frame < report->culprit)
            return;
    // The interpreter itself lets go around its calls of libc. Without the lock it faults in its own code, or aborts.
    const struct image *innermost = space_image_at(examination->space, stack_frame_address(frames->items));
    if (report->seen.signal.number != SIGABRT && (!innermost || innermost->module != python->image->module))
        return;
    // Outwards through libc and the interpreter, to the code that has called them.
    for (size_t depth = 0; depth < frames->count && depth < FRAMES_INSIDE_MAX; depth++) {
        const struct stack_frame *frame = &frames->items[depth];
        const struct image *image = space_image_at(examination->space, stack_frame_address(frame));
        bool is_culprits =
            report->culprit_index >= 0 && !frame_is_script(report->culprit) && depth == report->culprit->depth;
        if (image && !is_culprits && (image->module == python->image->module || path_is_libc(image->module->path)))
            continue;
        const char *called =
            frame->is_exact ? NULL : code_callee(examination->space, frame->registers.values[REGISTER_PC]).symbol;
        if (needs_lock(called))
            report->seen.lock_misuse = (struct seen_lock_misuse){report->witness, PYTHON_LOCK, called};
        return;
    }
}
