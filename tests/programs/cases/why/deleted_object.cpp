// what: an object is deleted, and later gets a virtual call; the line to show is the delete, not the destructor
// command: why
// ends: SIGSEGV
// reports: 1
// kind: bad-address || null-dereference
// expression: current
// states: is a use after free
struct Page {
    virtual int height()
    {
        return 1;
    }
    virtual ~Page() = default;
};

struct Cover : Page {
    int height() override
    {
        return 2;
    }
};

int closed;

__attribute__((noinline)) void close_tab(Page *page)
{
    delete page; /* ORIGIN freed */
    closed++;
}

Page *volatile current = new Cover;

int main()
{
    close_tab(current);
    return current->height() + 1; /* CULPRIT */
}
