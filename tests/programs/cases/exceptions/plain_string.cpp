// what: throws a string
// ends: SIGABRT
// reports: 1
// kind: uncaught-exception
// exception: std::string
// text: plain string
#include <string>

int main()
{
    throw std::string("plain string");
}
