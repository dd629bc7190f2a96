// what: a comparator is always true
// ends: SIGSEGV
// reports: 1
// kind: bad-address
// hint: sort-comparator
#include <algorithm>
#include <vector>

int main()
{
    std::vector<int> scores(100000, 7);
    std::sort(scores.begin(), scores.end(), [](int, int) { return true; });
}
