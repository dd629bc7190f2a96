// what: aborts after the exception has been handled
// ends: SIGABRT
// reports: 1
// kind: abort
// exception: none
#include "opaque.h"

#include <cstdlib>
#include <stdexcept>

OPAQUE static void fail()
{
    throw std::runtime_error("first");
}

int main()
{
    try {
        fail();
    } catch (...) {
        sink = 1;
    }
    abort();
}
