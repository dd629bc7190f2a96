#include <dlfcn.h>
#include <stdio.h>
#ifdef LIBRARY
void error(const char *format, const char *name, long line)
{
    fprintf(stderr, format, name, line);
}
int patch_load(void)
{
    error("%s:%ld: no such object\n", "synth.patch", 16); // CULPRIT
    return 0;
}
#else
int main(void)
{
    return ((int (*)(void))dlsym(dlopen("./plugin.so", RTLD_LAZY), "patch_load"))();
}
#endif
