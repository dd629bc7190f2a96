// It reads a job that it has freed, and gets away with it.
#include <stdlib.h>

struct job {
    char name[40];
    struct job *next;
};

static void jobs_free(struct job *job)
{
    while (job) {
        free(job);
        job = job->next;
    }
}

int main(void)
{
    jobs_free(calloc(1, sizeof(struct job)));
    return 0;
}
