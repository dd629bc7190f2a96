// what: libstdc++'s own assertion refuses an index.
// flags: -D_GLIBCXX_ASSERTIONS
// needs: gcc 11
// ends: SIGABRT
// reports: 1
// kind: assertion
// expression: prices
// aarch64 expression: prices || none
// unnamed: on aarch64, optimised DWARF may not say which vector the operator was called on
// says: is past the end of prices (2 elements)
// aarch64 says: prices = vector of 2
#include "opaque.h"

#include <vector>

OPAQUE long price_at(const std::vector<long> &spare, const std::vector<long> &prices, std::size_t row)
{
    return prices[row + spare.size()] + 1; // CULPRIT
}

int main(int argc, char **)
{
    return static_cast<int>(price_at({}, {1, 2}, static_cast<std::size_t>(argc) + 4));
}
