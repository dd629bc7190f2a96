// what: rethrows what another thread has caught
// ends: SIGABRT
// reports: 1
// kind: uncaught-exception
#include "opaque.h"

#include <exception>
#include <stdexcept>
#include <thread>

OPAQUE static void fail()
{
    throw std::runtime_error("first"); // ORIGIN thrown
}

int main()
{
    std::exception_ptr saved;
    std::thread([&] {
        try {
            fail();
        } catch (...) {
            saved = std::current_exception();
        }
    }).join();
    std::rethrow_exception(saved);
}
