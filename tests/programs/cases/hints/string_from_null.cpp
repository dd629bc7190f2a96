// what: makes a string of NULL
// ends: SIGABRT
// reports: 1
// kind: uncaught-exception
// hint: string-from-null
#include "opaque.h"

#include <string>

int main()
{
    std::string home(static_cast<const char *>(nothing));
}
