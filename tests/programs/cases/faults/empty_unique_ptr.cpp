// what: one of two unique_ptrs is empty
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: closed
// states: closed is NULL
#include "opaque.h"

#include <memory>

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
    std::unique_ptr<account> open(new account), closed;
    sink = open->balance + closed->balance;
}
