// what: one of two virtual calls is on NULL
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: closed
// states: closed is NULL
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
    account *open = new account, *closed = static_cast<account *>(nothing);
    sink = open->fee() + closed->fee();
}
