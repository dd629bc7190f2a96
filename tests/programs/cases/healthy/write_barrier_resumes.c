// what: Tracks dirty pages like a garbage collector, with a SIGSEGV handler that unprotects the page and resumes.
// ends: exit 0
// reports: 0
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096,
       PAGES = 16,
       ROUNDS = 200 };

static char *heap;
static volatile sig_atomic_t faults;

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)context;
    size_t page = (size_t)((char *)info->si_addr - heap) / PAGE;
    if (page >= PAGES || info->si_code != SEGV_ACCERR)
        _exit(number);
    mprotect(heap + page * PAGE, PAGE, PROT_READ | PROT_WRITE);
    faults++;
}

int main(void)
{
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
    heap = mmap(NULL, PAGES * PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int round = 0; round < ROUNDS; round++) {
        mprotect(heap, PAGES * PAGE, PROT_READ);
        for (int page = 0; page < PAGES; page++)
            ((volatile char *)heap)[page * PAGE] = 1;
    }
    printf("faults: %d\n", faults);
    return 0;
}
