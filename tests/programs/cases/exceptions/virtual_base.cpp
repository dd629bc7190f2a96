// what: the exception class is a virtual base
// ends: SIGABRT
// reports: 1
// kind: uncaught-exception
// exception: virtual_base_error
// text: a virtual base
#include <stdexcept>

struct tagged {
    virtual ~tagged() = default;
    long tag = 1;
};

struct virtual_base_error : tagged, virtual std::runtime_error {
    virtual_base_error()
        : std::runtime_error("a virtual base")
    {
    }
};

int main()
{
    throw virtual_base_error();
}
