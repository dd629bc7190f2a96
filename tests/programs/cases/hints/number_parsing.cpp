// what: stoi is given no number
// ends: SIGABRT
// reports: 1
// kind: uncaught-exception
// hint: number-parsing
#include "opaque.h"

#include <string>

int main()
{
    sink = std::stoi("many");
}
