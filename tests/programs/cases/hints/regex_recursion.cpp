// what: std::regex meets a long text
// ends: SIGSEGV
// reports: 1
// kind: stack-overflow
// hint: regex-recursion
#include "opaque.h"

#include <regex>
#include <string>

int main()
{
    sink = std::regex_match(std::string(1000000, 'a'), std::regex("(a|b)*"));
}
