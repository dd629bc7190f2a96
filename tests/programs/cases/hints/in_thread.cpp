// what: an exception leaves a thread's function
// ends: SIGABRT
// reports: 1
// kind: uncaught-exception
// hint: thread-exception
#include <stdexcept>
#include <thread>

static void fail()
{
    throw std::runtime_error("no room");
}

int main()
{
    std::thread(fail).join(); // ORIGIN thread-created
}
