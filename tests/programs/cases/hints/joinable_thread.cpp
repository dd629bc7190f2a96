// what: a thread is destroyed without a join
// ends: SIGABRT
// reports: 1
// kind: abort
// hint: joinable-thread
#include <thread>

int main()
{
    std::thread worker([] {});
}
