// A program of many cases, of which argv[1] names the one to run. Link it with -rdynamic.
#pragma once

#include <dlfcn.h>
#include <stddef.h>

#ifdef __cplusplus
#define CASE(name) extern "C" void name(void)
#else
#define CASE(name) void name(void)
#endif

#define OPAQUE __attribute__((noinline))

static volatile long sink, zero;
static void *volatile nothing;

int main(int argc, char **argv)
{
    ((void (*)(void))dlsym(RTLD_DEFAULT, argv[argc - 1]))();
    return 0;
}
