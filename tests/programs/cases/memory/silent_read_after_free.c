// what: A list is freed while it is walked. It works, until the allocator changes.
// command: run --guard
// ends: exit 0
// then: SIGSEGV || SIGABRT
// stdout: varies
// reports: 1
// kind: use-after-free
// expression: job
#include <stdlib.h>

struct job {
    char name[40];
    struct job *next;
};

__attribute__((noinline)) void job_free(struct job *job)
{
    free(job); // ORIGIN freed
    __asm__ volatile("");
}

__attribute__((noinline)) void jobs_free(struct job *job)
{
    while (job) {
        job_free(job);
        job = job->next; // CULPRIT
    }
}

int main(void)
{
    struct job *volatile job = calloc(1, sizeof *job); // ORIGIN allocated
    jobs_free(job);
    return 0;
}
