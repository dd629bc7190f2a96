// what: the user's own geo::vector, a __float128 and a string with a NUL inside
// ends: SIGSEGV
// reports: 1
// expression: nowhere
// kind: null-dereference
// builds: O0
// states: x = 1
// states: payload
// never: vector of 5
// never: quad = 0
#include <string>

namespace geo
{
template <class T>
struct vector {
    T x, y, z;
};
} // namespace geo

int *volatile nowhere;

#ifndef __SIZEOF_FLOAT128__
#define __float128 long double
#endif

int main()
{
    geo::vector<double> place{1, 2, 3};
    __float128 quad = 1.5;
    std::string packet("GET\0payload", 11);
    return *nowhere + int(place.x) + int(quad) + int(packet.size()); /* CULPRIT */
}
