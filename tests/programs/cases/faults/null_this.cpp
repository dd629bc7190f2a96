// what: calls a method on NULL
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: this
// states: this is NULL
#include "opaque.h"

struct account {
    long balance;
    long read()
    {
        return balance;
    }
    virtual long fee()
    {
        return 1;
    }
};

int main()
{
    sink = static_cast<account *>(nothing)->read();
}
