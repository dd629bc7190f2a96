// what: An atomic update that changed nothing is not the store, and the word is not the local that it was copied to.
// command: why
// builds: O0
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: held
// never: held was set
#include <stddef.h>

static int cell;
static int *_Atomic slot = &cell;

int main(void)
{
    slot = NULL;                            // ORIGIN stored
    __sync_fetch_and_add((long *)&slot, 0); // INNOCENT
    int *held = slot;
    return *held; // CULPRIT
}
