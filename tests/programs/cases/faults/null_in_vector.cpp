// what: an element is NULL, beside a guarded NULL
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: accounts[1]
// states: accounts[1] is NULL
#include "opaque.h"

#include <vector>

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
    std::vector<account *> accounts(2);
    account *spare = nullptr;
    sink = (spare ? spare->balance : 0) + accounts[1]->balance;
}
