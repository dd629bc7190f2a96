// Runs a command under the core of systemd's SystemCallFilter=~@resources @privileged, which kills for these calls.
#include <seccomp.h>
#include <stddef.h>
#include <unistd.h>

int main(int count, char **words)
{
    static const char *const calls[] = {"setrlimit",
                                        "setpriority",
                                        "nice",
                                        "ioprio_set",
                                        "sched_setaffinity",
                                        "sched_setattr",
                                        "sched_setparam",
                                        "sched_setscheduler",
                                        "set_mempolicy",
                                        "mbind",
                                        "capset",
                                        "chown",
                                        "fchown",
                                        "fchownat",
                                        "setuid",
                                        "setgroups"};
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        if (seccomp_syscall_resolve_name(calls[i]) >= 0)
            seccomp_rule_add(filter, SCMP_ACT_KILL_PROCESS, seccomp_syscall_resolve_name(calls[i]), 0);
    return count < 2 || seccomp_load(filter) != 0 || execvp(words[1], words + 1);
}
