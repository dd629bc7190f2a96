// Gathers an exception and its causes for the reporter, which reads their frames and values from memory.
#include "preload/errors/errors.h"
#include "preload/errors/python/python.h"

static PyObject *first_member(PyObject *exception, uint64_t *group_size)
{
    Py_IncRef(exception);
    for (int depth = 0; depth < WIRE_CHAIN_MAX && &PyExc_BaseExceptionGroup &&
                        PyErr_GivenExceptionMatches(exception, PyExc_BaseExceptionGroup);
         depth++) {
        PyObject *members = PyObject_GetAttrString(exception, "exceptions");
        PyObject *first = members ? PyTuple_GetItem(members, 0) : NULL;
        if (first) {
            *group_size = depth ? *group_size : (uint64_t)PyTuple_Size(members);
            Py_IncRef(first);
            Py_DecRef(exception);
            exception = first;
        }
        Py_DecRef(members);
        PyErr_Clear();
    }
    return exception;
}

// The one that a traceback would show before it.
static PyObject *predecessor(PyObject *exception)
{
    PyObject *cause = PyException_GetCause(exception);
    if (cause)
        return cause;
    PyObject *is_suppressed = PyObject_GetAttrString(exception, "__suppress_context__");
    PyObject *context = is_suppressed && PyObject_IsTrue(is_suppressed) == 0 ? PyException_GetContext(exception) : NULL;
    Py_DecRef(is_suppressed);
    PyErr_Clear();
    return context;
}

static PyObject *text_of(PyObject *exception)
{
    PyObject *text = PyObject_Str(exception), *plain = text ? PyUnicode_FromObject(text) : NULL;
    Py_DecRef(text);
    PyErr_Clear();
    return plain;
}

static bool is_in_chain(const struct wire_script_exception *raised, const PyObject *exception)
{
    for (size_t i = 0; i < raised->count; i++)
        if (raised->chain[i].exception == (uint64_t)exception)
            return true;
    return false;
}

void python_exception_report(enum wire_fate fate, PyObject *exception, PyObject *test)
{
    // KeyboardInterrupt and SystemExit are no Exceptions.
    if (!exception || !PyErr_GivenExceptionMatches(exception, PyExc_Exception) || !is_reporting())
        return;
    struct wire_script_exception raised = {.test = (uint64_t)test};
    PyObject *next = first_member(exception, &raised.group_size);
    for (; next && raised.count < WIRE_CHAIN_MAX && !is_in_chain(&raised, next); next = predecessor(next))
        raised.chain[raised.count++] =
            (struct wire_raised){(uint64_t)next, (uint64_t)PyException_GetTraceback(next), (uint64_t)text_of(next)};
    Py_DecRef(next);
    if (raised.chain[0].traceback)
        faultline_private_services.error_report((struct wire_error){.fate = fate, .exception = (uint64_t)&raised},
                                                CALL_SITE);
    for (size_t i = 0; i < raised.count; i++) {
        Py_DecRef((PyObject *)raised.chain[i].text);
        Py_DecRef((PyObject *)raised.chain[i].traceback);
        Py_DecRef((PyObject *)raised.chain[i].exception);
    }
}
