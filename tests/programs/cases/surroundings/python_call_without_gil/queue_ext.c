#include <Python.h>
#include <unistd.h>
static PyObject *receive(PyObject *self, PyObject *unused)
{
    char byte;
    ssize_t got;
    Py_BEGIN_ALLOW_THREADS
        got = read(0, &byte, 1);
    if (got <= 0)
        PyErr_SetString(PyExc_EOFError, "the broker hung up"); // CULPRIT
    Py_END_ALLOW_THREADS return got <= 0 ? NULL : PyLong_FromLong(byte);
}
static PyMethodDef methods[] = {{"receive", receive, METH_NOARGS}, {0}};
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "queue_ext", NULL, -1, methods};
PyMODINIT_FUNC PyInit_queue_ext(void)
{
    return PyModule_Create(&module);
}
