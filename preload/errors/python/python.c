// An audit hook in C needs no installation, cannot be seen from Python, and is not told of handled exceptions.
#include "preload/errors/python/python.h"

#include "preload/errors/errors.h"

#include <errno.h>
#include <string.h>

static bool has_tried, is_attached;

static bool path_ends(const char *path, const char *ending)
{
    return path && strlen(path) >= strlen(ending) && strcmp(path + strlen(path) - strlen(ending), ending) == 0;
}

// Every import runs the module's code, however it was asked for.
static void exec_precede(PyObject *code)
{
    PyObject *file = code ? PyObject_GetAttrString(code, "co_filename") : NULL;
    const char *path = file ? PyUnicode_AsUTF8(file) : NULL;
    if (path_ends(path, "/threading.py"))
        python_threads_follow();
    else if (path_ends(path, "/_pytest/setupplan.py")) // nothing but pytest's plugin manager imports it
        python_pytest_join();
    Py_DecRef(file);
}

static int event_see(const char *event, PyObject *arguments, void *unused)
{
    enum { EXCEPTHOOK_VALUE = 2 };
    (void)unused;
    if (strcmp(event, "exec") == 0)
        exec_precede(PyTuple_GetItem(arguments, 0));
    else if (strcmp(event, "sys.excepthook") == 0)
        python_excepthook_precede(PyTuple_GetItem(arguments, 0), PyTuple_GetItem(arguments, EXCEPTHOOK_VALUE));
    else
        return 0;
    PyErr_Clear();
    return 0;
}

// While it starts, Python changes its allocator back and forth, and would free our hook with the wrong one.
void python_attach(void)
{
    if (!PySys_AddAuditHook || has_tried || !Py_IsInitialized() || !PyGILState_GetThisThreadState())
        return;
    has_tried = true;
    int error_number = errno;
    is_attached = is_reporting() && python_stacks_start() && PySys_AddAuditHook(event_see, NULL) == 0;
    errno = error_number;
}

bool python_is_exiting(void)
{
    return is_attached && !Py_IsInitialized();
}
