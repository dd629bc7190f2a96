// what: An exception has been caught and is long over when a joinable thread is destroyed.
// ends: SIGABRT
// reports: 1
// kind: abort
// never: unwinding
// without: thrown
#include <stdexcept>
#include <thread>

int main()
{
    try {
        throw std::runtime_error("no such table");
    } catch (const std::exception &) {
    }
    std::thread progress([] {});
}
