// what: Reading the top of an empty std::stack trips a libstdc++ assertion.
// flags: -D_GLIBCXX_ASSERTIONS
// ends: SIGABRT
// reports: 1
// expression: open
// says: open is empty
// kind: assertion
#include "opaque.h"

#include <iostream>
#include <stack>
#include <string>

// The stack is passed in, since clang 19 gives a local one no location.
OPAQUE bool balanced(const std::string &text, std::stack<char> &open)
{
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
    std::stack<char> open;
    std::cout << balanced("())", open) << '\n';
}
