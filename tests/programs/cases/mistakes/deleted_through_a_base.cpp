// what: the heap history gives the delete, and not the destructor that the compiler wrote
// ends: SIGSEGV
// reports: 1
// preload: libfaultline-heap.so
// kind: bad-address || bad-jump || null-dereference
// expression: shape
// states: leads to no live object
struct Shape {
    virtual ~Shape()
    {
    }
    virtual int sides()
    {
        return 0;
    }
};
struct Square : Shape {
    int sides() override
    {
        return 4;
    }
};

Shape *volatile kept;

int main()
{
    kept = new Square; /* ORIGIN allocated */
    delete kept;       /* ORIGIN freed */
    Shape *shape = kept;
    return shape->sides() + 1; /* CULPRIT */
}
