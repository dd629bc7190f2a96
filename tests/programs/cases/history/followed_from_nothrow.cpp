// what: the array came from a nothrow new
// preload: libfaultline-heap.so
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// states: 40 bytes into a block of 64 bytes
// expression: items[2].count
// allocator: libjemalloc.so.2
#include "opaque.h"

#include <new>

struct node {
    node *next;
    long *count;
};

int main()
{
    node *items = new (std::nothrow) node[4](); // ORIGIN allocated
    delete[] items;                             // ORIGIN freed
    sink = *items[2].count;
}
