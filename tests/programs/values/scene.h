// A program with many scenes whose values a test looks at, of which argv[1] names the one to run. Link it with
// -rdynamic.
#pragma once

#include "opaque.h"

#include <dlfcn.h>
#include <stddef.h>

#ifdef __cplusplus
#define SCENE(name) extern "C" void name(void)
#else
#define SCENE(name) void name(void)
#endif

int main(int argc, char **argv)
{
    ((void (*)(void))dlsym(RTLD_DEFAULT, argv[argc - 1]))();
    return 0;
}
