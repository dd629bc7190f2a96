// what: the NULL is a reference, and a guarded NULL has the same offset
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: items.front() || items || none
// unnamed: gcc -O2 proves the access undefined, and keeps only a constant address
#include <vector>

struct Item {
    long id, price;
};

__attribute__((noinline)) long total(std::vector<Item> &items, Item *discount)
{
    return items.front().price - (discount ? discount->price : 0); /* CULPRIT */
}

Item *volatile none;

int main()
{
    std::vector<Item> empty;
    return total(empty, none);
}
