#include <dlfcn.h>
#ifdef LIBRARY
const char *plugin_name(void)
{
    return "spell checker";
}
#else
int main(void)
{
    void *plugin = dlopen("./plugin.so", RTLD_NOW);
    const char *name = ((const char *(*)(void))dlsym(plugin, "plugin_name"))();
    dlclose(plugin);
    return name[0]; // CULPRIT
}
#endif
