// what: faults in a method of a class template, called from a standard algorithm
// aarch64 skip: lto
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: items || none
// unnamed: gcc -O2 inlines the method, and keeps no place for its object
// says: shop::Shelf<int>::first
#include <algorithm>
#include <cstdio>
#include <vector>

namespace shop
{
template <typename T>
struct Shelf {
    T *items = nullptr;
    __attribute__((noinline)) T first() const
    {
        return items[0]; /* CULPRIT */
    }
};
} // namespace shop

int main(int argc, char **)
{
    std::vector<shop::Shelf<int>> shelves(argc + 2);
    std::for_each(shelves.begin(), shelves.end(), [](const auto &shelf) { std::printf("%d\n", shelf.first()); });
}
