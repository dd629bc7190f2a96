// Frames whose names hold spaces, parentheses and templates.
#include <algorithm>
#include <string>
#include <vector>

namespace
{
template <typename Item> struct Shelf {
    Item *volatile first = nullptr;

    Item operator()(const std::string &label, int (*unused)(int)) const
    {
        return *first + static_cast<Item>(label.size()) + (unused != nullptr); // mark: read
    }
};
} // namespace

int main()
{
    std::vector<int> numbers{2, 1};
    Shelf<unsigned long> shelf;
    std::sort(numbers.begin(), numbers.end(),
              [&](int left, int) { return shelf("a (b) at c.c:1 #2", nullptr) < left; });
}
