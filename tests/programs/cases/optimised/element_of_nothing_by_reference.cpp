// what: The first element of an empty vector is passed by reference.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: number
// says: in first_doubled, numbers is empty
#include "opaque.h"

#include <vector>

OPAQUE long doubled(const long &number)
{
    return 2 * number; // CULPRIT
}

OPAQUE long first_doubled(const std::vector<long> &numbers)
{
    return doubled(numbers[0]) + 1;
}

std::vector<long> none; // of a temporary, gcc 14 sets only the field that is read

int main()
{
    return static_cast<int>(first_doubled(none));
}
