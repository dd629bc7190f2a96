// what: top() of an empty std::stack.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: history
// states: history is empty
#include <memory>
#include <stack>
struct Undo {
    int kind;
};
struct Editor {
    std::stack<std::shared_ptr<Undo>> history;
    __attribute__((noinline)) int last_kind()
    {
        return history.top()->kind; // CULPRIT
    }
};
int main()
{
    Editor e;
    return e.last_kind();
}
