// what: follows a pointer in a deleted array
// preload: libfaultline-heap.so
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// states: 40 bytes into a block of 64 bytes
// expression: items[2].count
// allocator: libjemalloc.so.2
#include "opaque.h"

struct node {
    node *next;
    long *count;
};

int main()
{
    node *items = new node[4](); // ORIGIN allocated
    delete[] items;              // ORIGIN freed
    sink = *items[2].count;
}
