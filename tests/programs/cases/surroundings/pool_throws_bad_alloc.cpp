// what: A pool of the program's own is full, far below the limit on the address space.
// ends: SIGABRT
// reports: 1
// kind: uncaught-exception
// never: ulimit
#include <new>
#include <sys/resource.h>

int main()
{
    rlimit space{8UL << 30, RLIM_INFINITY};
    setrlimit(RLIMIT_AS, &space);
    throw std::bad_alloc(); // CULPRIT
}
