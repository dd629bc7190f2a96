// what: The last element of a full block is NULL. The block is no element.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: jobs.back() || none
// unnamed: the lookup is inlined
#include "opaque.h"

#include <deque>

struct Job {
    Job *next;
    int cost;
};

OPAQUE int last_cost(std::deque<Job *> &jobs)
{
    return jobs.back()->cost + 1; // CULPRIT
}

int main()
{
    std::deque<Job *> jobs(64);
    return last_cost(jobs);
}
