#include <dlfcn.h>
int main(void)
{
    ((void (*)(void))dlsym(dlopen("./plugin.so", RTLD_LAZY | RTLD_DEEPBIND), "plugin_start"))();
    return 0;
}
