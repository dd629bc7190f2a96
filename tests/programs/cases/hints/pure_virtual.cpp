// what: a destructor calls a pure virtual method
// ends: SIGABRT
// reports: 1
// kind: abort
// hint: pure-virtual
#include "opaque.h"

struct shape {
    virtual ~shape()
    {
        describe();
    }
    void describe()
    {
        sink = sides();
    }
    virtual int sides() = 0;
};

struct square : shape {
    int sides() override
    {
        return 4;
    }
};

int main()
{
    square tile;
}
