// The part of CPython's C API that we call, which is the same from 3.9 on. In any other program these are NULL.
#pragma once

#include <stddef.h>

typedef struct python_object PyObject;
typedef PyObject *python_function(PyObject *self, PyObject *argument);

struct python_method {
    const char *name;
    void *function;
    int flags;
    const char *documentation;
};

enum { PYTHON_TAKES_TUPLE = 1, PYTHON_TAKES_ONE = 8, PYTHON_TAKES_ARRAY = 0x80, PYTHON_FILE_INPUT = 257 };

#define OF_PYTHON extern __attribute__((weak, visibility("default")))

OF_PYTHON char _PyRuntime[];
OF_PYTHON PyObject *PyExc_BaseExceptionGroup, *PyExc_Exception;

OF_PYTHON const char *Py_GetVersion(void);
OF_PYTHON int Py_IsInitialized(void);
OF_PYTHON void *PyGILState_GetThisThreadState(void);
OF_PYTHON int PySys_AddAuditHook(int (*hook)(const char *event, PyObject *arguments, void *data), void *data);

// These return a reference that the caller does not own.
OF_PYTHON PyObject *PySys_GetObject(const char *name);
OF_PYTHON PyObject *PyTuple_GetItem(PyObject *tuple, ptrdiff_t index);
OF_PYTHON PyObject *PyDict_GetItemString(PyObject *dict, const char *key);
OF_PYTHON PyObject *PyImport_GetModuleDict(void);
OF_PYTHON PyObject *PyEval_GetBuiltins(void);

OF_PYTHON PyObject *PyException_GetTraceback(PyObject *exception);
OF_PYTHON PyObject *PyException_GetCause(PyObject *exception);
OF_PYTHON PyObject *PyException_GetContext(PyObject *exception);
OF_PYTHON PyObject *PyObject_GetAttrString(PyObject *object, const char *name);
OF_PYTHON PyObject *PyObject_Str(PyObject *object);
OF_PYTHON PyObject *PyUnicode_FromObject(PyObject *text);
OF_PYTHON PyObject *PyCFunction_NewEx(struct python_method *method, PyObject *self, PyObject *module);
OF_PYTHON PyObject *Py_BuildValue(const char *format, ...);
OF_PYTHON PyObject *Py_CompileString(const char *source, const char *file, int start);
OF_PYTHON PyObject *PyEval_EvalCode(PyObject *code, PyObject *globals, PyObject *locals);

OF_PYTHON void Py_IncRef(PyObject *object);
OF_PYTHON void Py_DecRef(PyObject *object); // it may be NULL
OF_PYTHON int PyObject_IsTrue(PyObject *object);
OF_PYTHON ptrdiff_t PyTuple_Size(PyObject *tuple);
OF_PYTHON const char *PyUnicode_AsUTF8(PyObject *text);
OF_PYTHON void *PyCFunction_GetFunction(PyObject *function);
OF_PYTHON int PyErr_GivenExceptionMatches(PyObject *exception, PyObject *class);
OF_PYTHON void PyErr_Clear(void);
