// what: a catch block aborts
// ends: SIGABRT
// reports: 1
// kind: abort
#include "opaque.h"

#include <cstdlib>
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
        abort();
    }
}
