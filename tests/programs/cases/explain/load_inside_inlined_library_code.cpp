// what: when optimised, the read through the user's NULL pointer lands inside an inlined library function
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// skip: O0
// expression: item
#include <algorithm>

struct Item {
    long id, price;
};

Item *volatile found;

__attribute__((noinline)) long capped(const Item *item, long cap)
{
    return std::min(item->price, cap); /* CULPRIT */
}

int main(int argc, char **)
{
    return capped(found, argc) > 0;
}
