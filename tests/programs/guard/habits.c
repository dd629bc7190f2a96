// habits WAY: things that correct programs do, and that a guarded heap could get in the way of.
#include <dlfcn.h>
#include <seccomp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static int libc_free_call(void)
{
    void (*own_free)(void *) = dlsym(dlopen("libc.so.6", RTLD_NOW), "free");
    own_free(strdup("text"));
    return 0;
}

static int address_space_limit(void)
{
    char *early = malloc(8);
    for (int i = 0; i < 40; i++)
        free(malloc(64 << 20));
    setrlimit(RLIMIT_AS, &(struct rlimit){256 << 20, 256 << 20});
    free(early);
    void *late = malloc(100 << 20);
    free(late);
    return !late;
}

static int memory_lock(void)
{
    if (setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){8 << 20, 8 << 20}) != 0)
        return 0;
    free(malloc(10));
    return (getuid() == 0 && setuid(65534) != 0) || mlockall(MCL_CURRENT | MCL_FUTURE) != 0;
}

static int remapping_forbid(void)
{
    char *early = malloc(8);
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    seccomp_rule_add(filter, SCMP_ACT_KILL, SCMP_SYS(mprotect), 0);
    seccomp_rule_add(filter, SCMP_ACT_KILL, SCMP_SYS(madvise), 0);
    int failure = seccomp_load(filter);
    free(early);
    free(malloc(10));
    return failure;
}

int main(int count, char **words)
{
    const char *way = words[count - 1];
    if (strcmp(way, "libc") == 0)
        return libc_free_call();
    if (strcmp(way, "limit") == 0)
        return address_space_limit();
    return strcmp(way, "lock") == 0 ? memory_lock() : remapping_forbid();
}
