// what: the next of an erased node is whatever the allocator wrote there
// needs: glibc 2.32
// ends: SIGSEGV
// reports: 1
// preload: libfaultline-heap.so
// kind: bad-address
// expression: it || none
// unnamed: gcc -O2 gives the iterator no place at the access
// states: an element that was erased, by list::erase
#include <list>

int main(int count, char **)
{
    std::list<int> queue{1, 2, 3};
    for (auto it = queue.begin(); it != queue.end(); ++it)
        if (*it == count)    /* CULPRIT */
            queue.erase(it); /* ORIGIN freed */
    return queue.size();
}
