#include <Python.h>
PyMODINIT_FUNC PyInit_pool(void)
{
    Py_FatalError("the pool is corrupt"); // CULPRIT
}
