// what: The assertions of two subscripts may end in one call, so nothing says which container has failed.
// flags: -D_GLIBCXX_ASSERTIONS
// skip: clang-O2
// ends: SIGABRT
// reports: 1
// kind: assertion
// expression: right || none
// unnamed: an optimiser merges the two failures
// never: end of left
#include "opaque.h"

#include <vector>

OPAQUE int add(std::vector<int> &left, std::vector<int> &right, unsigned long i, unsigned long j)
{
    return left[i] + right[j]; // CULPRIT
}

int main(int argc, char **)
{
    std::vector<int> left(3), right(5);
    return add(left, right, static_cast<unsigned long>(argc), static_cast<unsigned long>(argc) + 6);
}
