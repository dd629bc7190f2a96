// what: an exception reaches a noexcept function
// ends: SIGABRT
// reports: 1
// kind: uncaught-exception
// hint: noexcept
#include <stdexcept>

static void fail()
{
    throw std::runtime_error("no room"); // ORIGIN thrown
}

static void promise_not_to() noexcept
{
    fail();
}

int main()
{
    promise_not_to();
}
