// what: a vector grows while a reference to its first element is held
// ends: SIGSEGV
// reports: 1
// hint: reallocated-elements
// builds: O0
// preload: libfaultline-heap.so
// kind: bad-address || null-dereference
// expression: first.total
// states: first dangles: vector::push_back has moved the elements
#include <vector>

struct Account {
    long *total;
};

int main()
{
    long total = 0;
    std::vector<Account> accounts{{&total}};
    Account &first = accounts[0];
    accounts.push_back({&total}); /* ORIGIN freed */
    return *first.total;          /* CULPRIT */
}
