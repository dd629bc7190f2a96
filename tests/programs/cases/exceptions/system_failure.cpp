// what: throws a system_error
// ends: SIGABRT
// reports: 1
// kind: uncaught-exception
// exception: std::system_error
// text: open: No such file or directory
#include <system_error>

int main()
{
    throw std::system_error(ENOENT, std::generic_category(), "open");
}
