// Exceptions that end the program or a thread. The built-in hooks that print them are followed by a report, and stay
// the objects that they were: only the C function in each one's definition is wrapped.
#include "preload/errors/python/python.h"

#include <string.h>

typedef PyObject *fast_function(PyObject *self, PyObject *const *arguments, ptrdiff_t count);

static fast_function *main_hook;
static python_function *thread_hook;
static PyObject *awaited; // the exception that main_hook is about to print

// NULL unless it is the built-in function of that name. Its definition follows its head, whose size varies.
static struct python_method *definition_of(PyObject *function, const char *name)
{
    void *code = function ? PyCFunction_GetFunction(function) : NULL;
    PyErr_Clear();
    struct python_method *method = code ? *(struct python_method **)((char *)function + python_head_size) : NULL;
    return method && method->function == code && strcmp(method->name, name) == 0 ? method : NULL;
}

static PyObject *main_hook_follow(PyObject *self, PyObject *const *arguments, ptrdiff_t count)
{
    PyObject *exception = awaited;
    awaited = NULL;
    PyObject *result = main_hook(self, arguments, count);
    if (result && count > 1 && arguments[1] == exception)
        python_exception_report(WIRE_SCRIPT_UNCAUGHT, exception, NULL);
    return result;
}

// The program's own hook may never return, so there the report comes first.
void python_excepthook_precede(PyObject *hook, PyObject *exception)
{
    if (PySys_GetObject("ps1")) // a prompt goes on
        return;
    struct python_method *method = hook == PySys_GetObject("__excepthook__") ? definition_of(hook, "excepthook") : NULL;
    if (!method || method->flags != PYTHON_TAKES_ARRAY) {
        python_exception_report(WIRE_SCRIPT_UNCAUGHT, exception, NULL);
        return;
    }
    awaited = exception;
    if (!main_hook) {
        main_hook = (fast_function *)method->function;
        method->function = (void *)main_hook_follow;
    }
}

static PyObject *thread_hook_follow(PyObject *self, PyObject *details)
{
    enum { DETAILS_VALUE = 1 };
    PyObject *result = thread_hook(self, details);
    if (result)
        python_exception_report(WIRE_SCRIPT_UNCAUGHT, PyTuple_GetItem(details, DETAILS_VALUE), NULL);
    return result;
}

void python_threads_follow(void)
{
    static bool has_tried;
    if (__atomic_exchange_n(&has_tried, true, __ATOMIC_RELAXED))
        return;
    PyObject *module = PyDict_GetItemString(PyImport_GetModuleDict(), "_thread");
    PyObject *hook = module ? PyObject_GetAttrString(module, "_excepthook") : NULL;
    struct python_method *method = definition_of(hook, "_excepthook");
    if (method && method->flags == PYTHON_TAKES_ONE) {
        thread_hook = (python_function *)method->function;
        method->function = (void *)thread_hook_follow;
    }
    Py_DecRef(hook);
}
