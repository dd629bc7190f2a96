// what: A local's address is handed out after a setjmp, and used once that has returned again. Its frame is alive.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: current->result
// never: has returned
#include "opaque.h"

#include <setjmp.h>

struct job {
    int *result;
};

static struct job *volatile current;
static jmp_buf recovery;

OPAQUE int job_finish(void)
{
    return *current->result; // CULPRIT
}

OPAQUE int recover(void)
{
    return job_finish() + 1;
}

int main(void)
{
    struct job job = {0};
    if (setjmp(recovery))
        return recover() + 1;
    current = &job;
    longjmp(recovery, 1);
}
