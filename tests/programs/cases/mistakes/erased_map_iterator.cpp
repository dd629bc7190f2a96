// what: a loop steps an iterator whose element it has just erased
// needs: glibc 2.32
// ends: SIGSEGV
// reports: 1
// hint: erased-element
// builds: O0
// preload: libfaultline-heap.so
// kind: bad-address || null-dereference
// states: it leads to an element that was erased, by map::erase
#include <map>

int main()
{
    std::map<int, int> stock{{1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}, {6, 0}};
    for (auto it = stock.begin(); it != stock.end(); ++it) /* CULPRIT */
        if (it->second == 0)
            stock.erase(it); /* ORIGIN freed */
    return stock.size();
}
