// what: libstdc++'s own assertion refuses an optional that holds nothing.
// flags: -std=c++17 -D_GLIBCXX_ASSERTIONS
// ends: SIGABRT
// reports: 1
// kind: assertion
// needs: gcc 11
// expression: limit
// says: limit is empty
#include "opaque.h"

#include <optional>

OPAQUE long allowed(const std::optional<long> &limit)
{
    return *limit + 1; // CULPRIT
}

int main()
{
    return static_cast<int>(allowed({}));
}
