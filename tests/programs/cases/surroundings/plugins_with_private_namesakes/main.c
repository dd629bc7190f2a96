#include <dlfcn.h>
static int run(const char *path)
{
    return ((int (*)(void))dlsym(dlopen(path, RTLD_NOW), "plugin_run"))();
}
int main(void)
{
    return run("./counter.so") || run("./greeter.so");
}
