// what: rethrows after another exception was handled
// ends: SIGABRT
// reports: 1
// kind: uncaught-exception
#include "opaque.h"

#include <stdexcept>

OPAQUE static void fail()
{
    throw std::runtime_error("first"); // ORIGIN thrown
}

int main()
{
    try {
        fail();
    } catch (...) {
        try {
            throw std::logic_error("handled");
        } catch (...) {
            sink = 1;
        }
        throw;
    }
}
