// Prints, from one CPython's own headers, the numbers that preload/wire/python_versions.c holds for its version.
#define Py_BUILD_CORE 1
#include <Python.h>

#include <frameobject.h>
#include <internal/pycore_interp.h>
#include <internal/pycore_runtime.h>
#include <stddef.h>
#if PY_MINOR_VERSION >= 11
#include <internal/pycore_frame.h>
#endif
#if PY_MINOR_VERSION >= 14
#include <internal/pycore_interpframe_structs.h>
#endif

#define AT(field, type, member) printf("%s %ld\n", #field, (long)offsetof(type, member))
#define DESCRIBED(field, member) printf("%s %ld\n", #field, -(long)offsetof(_Py_DebugOffsets, member))
// The table has these as they are with the GIL, where an object's head is two words.
#define IN_OBJECT(field, offset) printf("%s %ld\n", #field, (long)((offset) - sizeof(PyObject) + 16))

static void objects_print(void)
{
    IN_OBJECT(CODE_CONSTANTS, offsetof(PyCodeObject, co_consts));
    IN_OBJECT(CODE_FLAGS, offsetof(PyCodeObject, co_flags));
    IN_OBJECT(CODE_ARGUMENT_COUNT, offsetof(PyCodeObject, co_argcount));
    IN_OBJECT(CODE_KEYWORD_COUNT, offsetof(PyCodeObject, co_kwonlyargcount));
    IN_OBJECT(TUPLE_ITEMS, offsetof(PyTupleObject, ob_item));
    IN_OBJECT(ASCII_CHARACTERS, sizeof(PyASCIIObject));
    IN_OBJECT(COMPACT_CHARACTERS, sizeof(PyCompactUnicodeObject));
}

#if PY_MINOR_VERSION >= 13
static void frames_print(void)
{
    DESCRIBED(RUNTIME_INTERPRETERS, runtime_state.interpreters_head);
    DESCRIBED(OBJECT_HEAD_SIZE, pyobject.size);
    DESCRIBED(OBJECT_TYPE, pyobject.ob_type);
    DESCRIBED(INTERPRETER_NEXT, interpreter_state.next);
    DESCRIBED(INTERPRETER_THREADS, interpreter_state.threads_head);
    DESCRIBED(GIL_HOLDER, interpreter_state.gil_runtime_state_holder);
    DESCRIBED(GIL_LOCKED, interpreter_state.gil_runtime_state_locked);
    DESCRIBED(THREAD_NEXT, thread_state.next);
    DESCRIBED(THREAD_ID, thread_state.thread_id);
    DESCRIBED(THREAD_FRAME, thread_state.current_frame);
    DESCRIBED(FRAME_PREVIOUS, interpreter_frame.previous);
    DESCRIBED(FRAME_CODE, interpreter_frame.executable);
    DESCRIBED(FRAME_INSTRUCTION, interpreter_frame.instr_ptr);
    DESCRIBED(FRAME_LOCALS, interpreter_frame.localsplus);
    DESCRIBED(FRAME_OWNER, interpreter_frame.owner);
    AT(FRAME_GLOBALS, _PyInterpreterFrame, f_globals);
    DESCRIBED(CODE_FILE, code_object.filename);
    DESCRIBED(CODE_NAME, code_object.qualname);
    DESCRIBED(CODE_LINES, code_object.linetable);
    DESCRIBED(CODE_FIRST_LINE, code_object.firstlineno);
    DESCRIBED(CODE_LOCAL_NAMES, code_object.localsplusnames);
    DESCRIBED(CODE_LOCAL_KINDS, code_object.localspluskinds);
    DESCRIBED(CODE_INSTRUCTIONS, code_object.co_code_adaptive);
#if PY_MINOR_VERSION >= 14
    DESCRIBED(FRAME_COPY_INDEX, interpreter_frame.tlbc_index);
    DESCRIBED(CODE_COPIES, code_object.co_tlbc);
#endif
}
#else
static void states_print(void)
{
    AT(RUNTIME_INTERPRETERS, _PyRuntimeState, interpreters.head);
    AT(INTERPRETER_NEXT, PyInterpreterState, next);
    AT(THREAD_NEXT, PyThreadState, next);
    AT(THREAD_ID, PyThreadState, thread_id);
#if PY_MINOR_VERSION >= 11
    AT(INTERPRETER_THREADS, PyInterpreterState, threads.head);
#else
    AT(INTERPRETER_THREADS, PyInterpreterState, tstate_head);
#endif
#if PY_MINOR_VERSION >= 12
    AT(INTERPRETER_GIL, PyInterpreterState, ceval.gil);
    AT(GIL_HOLDER, struct _gil_runtime_state, last_holder);
    AT(GIL_LOCKED, struct _gil_runtime_state, locked);
#else
    AT(GIL_HOLDER, _PyRuntimeState, ceval.gil.last_holder);
    AT(GIL_LOCKED, _PyRuntimeState, ceval.gil.locked);
#endif
#if PY_MINOR_VERSION >= 10
    AT(THREAD_ENTRY, PyThreadState, cframe);
    AT(ENTRY_PREVIOUS, __typeof__(*((PyThreadState *)0)->cframe), previous);
#endif
}

static void frames_print(void)
{
    states_print();
    AT(CODE_FILE, PyCodeObject, co_filename);
    AT(CODE_FIRST_LINE, PyCodeObject, co_firstlineno);
#if PY_MINOR_VERSION >= 11
    AT(ENTRY_FRAME, _PyCFrame, current_frame);
    AT(FRAME_PREVIOUS, _PyInterpreterFrame, previous);
    AT(FRAME_CODE, _PyInterpreterFrame, f_code);
    AT(FRAME_INSTRUCTION, _PyInterpreterFrame, prev_instr);
    AT(FRAME_LOCALS, _PyInterpreterFrame, localsplus);
    AT(FRAME_GLOBALS, _PyInterpreterFrame, f_globals);
    AT(CODE_NAME, PyCodeObject, co_qualname);
    AT(CODE_LOCAL_NAMES, PyCodeObject, co_localsplusnames);
    AT(CODE_LOCAL_KINDS, PyCodeObject, co_localspluskinds);
    AT(CODE_INSTRUCTIONS, PyCodeObject, co_code_adaptive);
#else
    AT(THREAD_FRAME, PyThreadState, frame);
    AT(FRAME_PREVIOUS, PyFrameObject, f_back);
    AT(FRAME_CODE, PyFrameObject, f_code);
    AT(FRAME_INSTRUCTION, PyFrameObject, f_lasti);
    AT(FRAME_LOCALS, PyFrameObject, f_localsplus);
    AT(FRAME_GLOBALS, PyFrameObject, f_globals);
    AT(CODE_NAME, PyCodeObject, co_name);
    AT(CODE_LOCAL_NAMES, PyCodeObject, co_varnames);
    AT(CODE_CELL_NAMES, PyCodeObject, co_cellvars);
    AT(CODE_FREE_NAMES, PyCodeObject, co_freevars);
#endif
#if PY_MINOR_VERSION == 9
    AT(CODE_LINES, PyCodeObject, co_lnotab);
#else
    AT(CODE_LINES, PyCodeObject, co_linetable);
#endif
#if PY_MINOR_VERSION == 11
    AT(FRAME_IS_ENTRY, _PyInterpreterFrame, is_entry);
#elif PY_MINOR_VERSION == 12
    AT(FRAME_OWNER, _PyInterpreterFrame, owner);
#endif
}
#endif

int main(void)
{
    objects_print();
    frames_print();
    return 0;
}
