// what: An early return destroys a std::thread that was never joined.
// needs: gcc 11
// ends: SIGABRT
// reports: 1
// kind: abort
// skip: clang-O2
#include <iostream>
#include <thread>

static bool refresh(bool cached)
{
    std::thread worker([] { std::this_thread::yield(); });
    if (cached)
        return true;
    worker.join();
    return false;
} // CULPRIT

int main(int argc, char **)
{
    std::cout << refresh(argc == 1) << '\n';
}
