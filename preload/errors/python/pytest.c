// Gives pytest our plugin while it loads its own.
#include "preload/errors/errors.h"
#include "preload/errors/python/python.h"
#include "preload/wire/embed.h"

#include <string.h>

EMBED_TEXT(pytest_plugin, "preload/errors/python/pytest_plugin.py");

// Nothing but pytest's plugin manager imports it.
static const char LOADED_BY_MANAGER[] = "/_pytest/setupplan.py";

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

static void plugin_load(void)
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

void python_exec_precede(PyObject *code)
{
    static bool is_loaded;
    PyObject *file = code && !is_loaded ? PyObject_GetAttrString(code, "co_filename") : NULL;
    const char *path = file ? PyUnicode_AsUTF8(file) : NULL;
    size_t length = path ? strlen(path) : 0, ending = strlen(LOADED_BY_MANAGER);
    if (length >= ending && strcmp(path + length - ending, LOADED_BY_MANAGER) == 0) {
        is_loaded = true;
        plugin_load();
    }
    Py_DecRef(file);
}
