// deny ptrace|watchpoints|personality COMMAND...: runs the command as a container's profile or a plain machine would.
#include <errno.h>
#include <seccomp.h>
#include <string.h>
#include <sys/ptrace.h>
#include <unistd.h>

#ifdef __aarch64__
#define SETS_WATCHPOINTS PTRACE_SETREGSET
#else
#define SETS_WATCHPOINTS PTRACE_POKEUSER
#endif

int main(int count, char **words)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    if (count < 3)
        return 2;
    if (strcmp(words[1], "watchpoints") == 0)
        seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSPC), SCMP_SYS(ptrace), 1, SCMP_A0(SCMP_CMP_EQ, SETS_WATCHPOINTS));
    else
        seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), seccomp_syscall_resolve_name(words[1]), 0);
    return seccomp_load(filter) != 0 || execvp(words[2], words + 2);
}
