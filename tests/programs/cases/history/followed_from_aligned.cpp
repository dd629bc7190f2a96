// what: follows a pointer in a deleted aligned object
// flags: -std=c++17
// preload: libfaultline-heap.so
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// states: 24 bytes into a block of 128 bytes
// expression: item->count[3]
// allocator: libjemalloc.so.2
#include "opaque.h"

struct alignas(128) wide {
    long *count[4];
};

int main()
{
    wide *item = new wide(); // ORIGIN allocated
    delete item;             // ORIGIN freed
    sink = *item->count[3];
}
