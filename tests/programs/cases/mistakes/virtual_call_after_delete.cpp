// what: a listener is deleted without being removed, then gets a virtual call
// ends: SIGSEGV
// reports: 1
// kind: bad-address || null-dereference
// expression: watcher
// states: destroyed || deleted || freed
// states: faultline why -- ./app
// never: is NULL
#include <cstdio>
#include <vector>

struct Watcher {
    virtual ~Watcher() = default;
    virtual void changed(int value) = 0;
};
struct Printer : Watcher {
    void changed(int value) override
    {
        std::printf("%d\n", value);
    }
};

__attribute__((noinline)) void announce(const std::vector<Watcher *> &watchers, int value)
{
    for (Watcher *watcher : watchers)
        watcher->changed(value); /* CULPRIT */
}

int main()
{
    Watcher *printer = new Printer;
    std::vector<Watcher *> watchers{printer};
    delete printer;
    announce(watchers, 3);
    return 0;
}
