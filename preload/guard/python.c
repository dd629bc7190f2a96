#include "preload/guard/python.h"

#include "preload/crash/symbol.h"
#include "preload/wire/guard.h"

#include <stdlib.h>
#include <string.h>

// Only such a build has it.
extern __attribute__((weak, visibility("default"))) void _Py_DecRefShared(void *object);

bool python_hides_objects(void)
{
    return _Py_DecRefShared;
}

__attribute__((constructor)) static void allocator_request_withdraw(void)
{
    const char *request = python_hides_objects() ? NEXT(getenv)(GUARD_ALLOCATOR_VARIABLE) : NULL;
    if (request && strcmp(request, GUARD_ALLOCATOR_VALUE) == 0)
        NEXT(unsetenv)(GUARD_ALLOCATOR_VARIABLE);
}
