// what: calls a function of a library that dlclose has unmapped
// ends: SIGSEGV
// reports: 1
// needs: glibc 2.35
// fact: unloaded
// expression: version
// kind: bad-jump
// says: nothing is mapped
// never: which is data
#include <dlfcn.h>
#include <stdio.h>

int main(void)
{
    void *library = dlopen("libz.so.1", RTLD_NOW);
    const char *(*version)(void) = (const char *(*)(void))dlsym(library, "zlibVersion");
    dlclose(library);
    puts(version()); /* CULPRIT */
    return 0;
}
