// what: calls an empty std::function
// ends: SIGABRT
// reports: 1
// kind: uncaught-exception
// hint: empty-function
#include <functional>

int main()
{
    std::function<void()> done;
    done();
}
