#include "preload/crash/action.h"

#include "preload/crash/symbol.h"
#include "preload/crash/sys.h"

static void *restorer;

void actions_start(void)
{
    __typeof__(&sigaction) libc_sigaction = (void *)symbol_in_libc("sigaction").address;
    struct action before = action_read(SIGSTKFLT);
    libc_sigaction(SIGSTKFLT, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    struct action libcs = action_swap(SIGSTKFLT, before);
    restorer = libcs.flags & ACTION_HAS_RESTORER ? libcs.restorer : NULL;
}

struct action action_as_from_libc(struct action action)
{
    if (restorer) {
        action.flags |= ACTION_HAS_RESTORER;
        action.restorer = restorer;
    }
    return action;
}

// By its code: before glibc 2.34, libpthread has a second copy.
bool action_is_restorer(uint64_t address)
{
    typedef uint64_t __attribute__((aligned(1))) code_word;
    return sys_readable(address) && sys_readable(address + sizeof(code_word) - 1) &&
           *(const code_word *)address == SIGNAL_RETURN_CODE;
}

struct action action_read(int number)
{
    struct action present = {0};
    SYS(rt_sigaction, number, 0, &present, sizeof present.mask);
    return present;
}

struct action action_swap(int number, struct action action)
{
    struct action previous = {0};
    SYS(rt_sigaction, number, &action, &previous, sizeof action.mask);
    return previous;
}
