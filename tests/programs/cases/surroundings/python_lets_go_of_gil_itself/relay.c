#include <Python.h>
#include <signal.h>
PyMODINIT_FUNC PyInit_relay(void)
{
    int ends[2];
    signal(SIGPIPE, SIG_DFL);
    if (pipe(ends) != 0 || close(ends[0]) != 0)
        return NULL;
    return PyObject_CallMethod(PyImport_ImportModule("posix"), "write", "iy", ends[1], "hello");
}
