// what: An exception skips a join, so the thread's destructor ends the program before the handler is reached.
// ends: SIGABRT
// reports: 1
// kind: abort
// states: An exception was unwinding the stack: std::runtime_error: no such table
// gcc-O0 hint: joinable-thread
#include <stdexcept>
#include <thread>

__attribute__((noinline)) static void query(int table)
{
    if (table)
        throw std::runtime_error("no such table"); // ORIGIN thrown
}

int main(int argc, char **)
{
    try {
        std::thread progress([] {});
        query(argc);
        progress.join();
    } catch (const std::exception &) {
        return 1;
    }
}
