#include <dlfcn.h>
#include <stdlib.h>
#ifdef LIBRARY
const char table[512 << 10] = {1};
#else
int main(void)
{
    dlclose(dlopen("./plugin.so", RTLD_NOW));
    char *volatile block = malloc(512 << 10);
    free(block);
    return block[64 << 10]; // CULPRIT
}
#endif
