// what: deletes an object twice
// preload: libfaultline-heap.so
// ends: SIGABRT
// reports: 1
// kind: heap-corruption
// states: double free
struct node {
    node *next;
    long *count;
};

int main()
{
    node *volatile item = new node; // ORIGIN allocated
    delete item;                    // ORIGIN freed
    delete item;
}
