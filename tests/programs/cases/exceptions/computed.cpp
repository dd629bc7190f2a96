// what: what() branches, so its text is not known
// ends: SIGABRT
// reports: 1
// kind: uncaught-exception
// exception: choosing_error
// text: none
#include "opaque.h"

#include <cstdlib>
#include <stdexcept>

struct choosing_error : std::runtime_error {
    choosing_error()
        : std::runtime_error("never returned")
    {
    }
    const char *what() const noexcept override
    {
        return zero ? "one" : getenv("PATH");
    }
};

int main()
{
    throw choosing_error();
}
