// what: the program raises the signal itself
// ends: SIGSEGV
// reports: 1
// kind: abort
// states: the program sent itself SIGSEGV
#include <signal.h>

int main(void)
{
    raise(SIGSEGV);
}
