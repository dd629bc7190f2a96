// what: Uses 1 MiB of stack in an SA_ONSTACK handler, which is safe because it never sets an alternate stack.
// ends: exit 0
// reports: 0
#include <signal.h>
#include <stdio.h>

enum { FRAME = 1 << 20,
       STEP = 1024 };

static volatile sig_atomic_t touched;

static void use_much_stack(int number)
{
    volatile char scratch[FRAME];
    for (int offset = FRAME - 1; offset >= 0; offset -= STEP) {
        scratch[offset] = (char)number;
        touched += scratch[offset] == number;
    }
}

int main(void)
{
    struct sigaction action = {.sa_handler = use_much_stack, .sa_flags = SA_ONSTACK};
    sigaction(SIGUSR1, &action, NULL);
    raise(SIGUSR1);
    printf("kibibytes touched: %d\n", touched);
    return 0;
}
