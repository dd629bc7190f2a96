// Runs a command under a kernel that cannot stop a thread which it has seized, as gVisor's cannot.
#include <errno.h>
#include <seccomp.h>
#include <sys/ptrace.h>
#include <unistd.h>

int main(int count, char **words)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(EIO), SCMP_SYS(ptrace), 1, SCMP_A0(SCMP_CMP_EQ, PTRACE_INTERRUPT));
    return count < 2 || seccomp_load(filter) || execvp(words[1], words + 1);
}
