// An audit hook in C needs no installation, cannot be seen from Python, and is not told of handled exceptions.
#include "preload/errors/python/python.h"

#include "preload/errors/errors.h"

#include <errno.h>
#include <string.h>

static bool has_tried, is_attached;

static int event_see(const char *event, PyObject *arguments, void *unused)
{
    enum { EXCEPTHOOK_VALUE = 2 };
    (void)unused;
    if (strcmp(event, "exec") == 0)
        python_exec_precede(PyTuple_GetItem(arguments, 0));
    else if (strcmp(event, "sys.excepthook") == 0)
        python_excepthook_precede(PyTuple_GetItem(arguments, 0), PyTuple_GetItem(arguments, EXCEPTHOOK_VALUE));
    else if (strncmp(event, "_thread.start_", strlen("_thread.start_")) == 0)
        python_thread_precede();
    else
        return 0;
    PyErr_Clear();
    return 0;
}

// Until there is a thread state, Python may still change its allocator, and would free our hook with the wrong one.
void python_attach(void)
{
    if (!PySys_AddAuditHook || has_tried || !PyGILState_GetThisThreadState())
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
