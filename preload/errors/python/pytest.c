// Gives pytest our plugin while it loads its own.
#include "preload/errors/errors.h"
#include "preload/errors/python/python.h"
#include "preload/wire/embed.h"

EMBED_TEXT(pytest_plugin, "preload/errors/python/pytest_plugin.py");

static PyObject *exception_report(PyObject *self, PyObject *arguments)
{
    (void)self;
    python_exception_report(WIRE_SCRIPT_FAILED_TEST, PyTuple_GetItem(arguments, 0), PyTuple_GetItem(arguments, 1));
    return Py_BuildValue("");
}

static PyObject *assertion_count(PyObject *self, PyObject *arguments)
{
    (void)self;
    (void)arguments;
    faultline_private_services.assertion_count();
    return Py_BuildValue("");
}

void python_pytest_join(void)
{
    static struct python_method report = {"report", (void *)exception_report, PYTHON_TAKES_TUPLE, NULL};
    static struct python_method count = {"count", (void *)assertion_count, PYTHON_TAKES_TUPLE, NULL};
    PyObject *globals =
        Py_BuildValue("{sssOsNsN}", "__name__", "faultline", "__builtins__", PyEval_GetBuiltins(), "report_exception",
                      PyCFunction_NewEx(&report, NULL, NULL), "count_assertion", PyCFunction_NewEx(&count, NULL, NULL));
    PyObject *code = globals ? Py_CompileString(pytest_plugin, "<faultline>", PYTHON_FILE_INPUT) : NULL;
    Py_DecRef(code ? PyEval_EvalCode(code, globals, globals) : NULL);
    Py_DecRef(code);
    Py_DecRef(globals);
}
