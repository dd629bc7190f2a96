// what: Reading the top of an empty std::stack trips a libstdc++ assertion.
// flags: -D_GLIBCXX_ASSERTIONS
// ends: SIGABRT
// reports: 1
// expression: open
// says: open is empty
// kind: assertion
#include <iostream>
#include <stack>
#include <string>

static bool balanced(const std::string &text)
{
    std::stack<char> open;
    for (char c : text) {
        if (c == '(')
            open.push(c);
        else if (open.top() == '(') // CULPRIT
            open.pop();
    }
    return open.empty();
}

int main()
{
    std::cout << balanced("())") << '\n';
}
