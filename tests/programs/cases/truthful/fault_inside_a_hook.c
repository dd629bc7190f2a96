// what: the bad pointer is read by our own sigaction, which is no frame
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: action
// states: sigaction faulted
// never: libfaultline
#include <signal.h>

int main(void)
{
    struct sigaction *volatile action = (struct sigaction *)8;
    return sigaction(SIGSEGV, action, 0) + 1; // CULPRIT
}
