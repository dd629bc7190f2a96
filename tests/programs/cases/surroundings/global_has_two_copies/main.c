#include <dlfcn.h>
void log_start(void);
int main(void)
{
    log_start();
    ((void (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "plugin_start"))();
    return 0;
}
