// what: Threads are started and never joined until a limit is reached: "Resource temporarily unavailable".
// ends: SIGABRT
// reports: 1
// kind: uncaught-exception
// states: The limit on the address space (ulimit -v) is 512 MiB
// fact: limit-met
#include <sys/resource.h>
#include <thread>
#include <vector>

static void evaluate(int)
{
}

int main()
{
    rlimit space{512 << 20, RLIM_INFINITY}; // as `ulimit -v` in a batch job
    setrlimit(RLIMIT_AS, &space);
    auto *jobs = new std::vector<std::thread>;
    for (int hand = 0; hand < 2000; hand++)
        jobs->emplace_back(evaluate, hand); // CULPRIT
}
