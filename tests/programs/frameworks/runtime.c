#include "runtime.h"

FAULTLINE_EXCLUDE_THIS_FILE();

static void object_add(const char *name, const char *first, const char *second)
{
    const char *inputs[] = {first, second};
    faultline_define("node", name, inputs, first ? 2 : 0);
}

static void object_check(const char *name, const char *first, const char *second)
{
    object_add(name, first, second);
}

void runtime_define(const char *name, const char *first, const char *second)
{
    object_check(name, first, second);
}

void runtime_crash(faultline_origin origin, const char *name, int depth)
{
    faultline_origin_push(origin, name);
    if (depth)
        runtime_crash(origin, name, depth - 1);
    *(volatile int *)0 = 1;
}

void runtime_call(faultline_origin origin, const char *name, void (*callback)(void))
{
    faultline_origin_push(origin, name);
    callback();
    faultline_origin_pop();
}
