// Python's exceptions: those that nothing catches, and those that fail a pytest test.
#pragma once

#include "preload/errors/python/api.h"
#include "preload/wire/exceptions.h"

#include <stdbool.h>

// python.c. At each file call: joins an interpreter that has started on this thread.
void python_attach(void);
// Whether the interpreter has ended, so that an exit is a SystemExit's.
bool python_is_exiting(void);

// chain.c. The test's name may be NULL.
void python_exception_report(enum wire_fate fate, PyObject *exception, PyObject *test);
// uncaught.c
void python_excepthook_precede(PyObject *hook, PyObject *exception);
void python_threads_follow(void);
// pytest.c
void python_pytest_join(void);
// stack.c. From now on, recorded stacks have their Python frames. False for a version that cannot be read.
bool python_stacks_start(void);
// Of every object, once that has succeeded.
extern uint64_t python_head_size;
