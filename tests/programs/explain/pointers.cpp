#include "case.h"

#include <memory>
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

CASE(null_this)
{
    sink = static_cast<account *>(nothing)->read();
}

CASE(null_virtual_call)
{
    account *open = new account, *closed = static_cast<account *>(nothing);
    sink = open->fee() + closed->fee();
}

CASE(empty_unique_ptr)
{
    std::unique_ptr<account> open(new account), closed;
    sink = open->balance + closed->balance;
}

CASE(empty_shared_ptr)
{
    std::shared_ptr<account> open(new account), closed;
    sink = open->balance + closed->balance;
}

CASE(null_in_vector)
{
    std::vector<account *> accounts(2);
    account *spare = nullptr;
    sink = (spare ? spare->balance : 0) + accounts[1]->balance;
}
