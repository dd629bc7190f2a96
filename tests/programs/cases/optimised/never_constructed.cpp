// what: An object from calloc holds a list, which no constructor has set up.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: account->log
// fact: blank-object
// hint: unconstructed-object
#include "opaque.h"

#include <cstdlib>
#include <list>

struct Account {
    long id = 0;
    std::list<int> log;
};

Account house;

OPAQUE void note(Account *account, int entry)
{
    account->log.push_back(entry); // CULPRIT
    account->id++;
}

int main()
{
    note(&house, 1);
    note(static_cast<Account *>(calloc(1, sizeof(Account))), 2);
}
