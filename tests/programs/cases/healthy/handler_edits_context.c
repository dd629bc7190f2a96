// what: Steps over an illegal instruction by changing the saved registers in its SIGILL handler and returning.
// ends: exit 0
// reports: 0
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <ucontext.h>

static void emulate(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
#ifdef __aarch64__
    mcontext_t *registers = &((ucontext_t *)context)->uc_mcontext;
    registers->regs[0] = 42;
    registers->pc += 4;
#else
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    registers[REG_RAX] = 42;
    registers[REG_RIP] += 2;
#endif
}

int main(void)
{
    struct sigaction action = {.sa_sigaction = emulate, .sa_flags = SA_SIGINFO};
    sigaction(SIGILL, &action, NULL);
    long result = 0;
#ifdef __aarch64__
    __asm__ volatile("udf #0; mov %0, x0"
                     : "=r"(result)
                     :
                     : "x0");
#else
    __asm__ volatile("ud2"
                     : "+a"(result));
#endif
    printf("result: %ld\n", result);
    return 0;
}
