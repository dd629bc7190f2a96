// what: the end of one array is the start of the next
// builds: gcc-O0
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: missing
// states:  <spare, or the end of table>
#include "opaque.h"

int table[4] = {1}, spare[4] = {2};

int main(void)
{
    int *end = table + 4, *missing = nothing;
    return *missing + end[-1]; // CULPRIT
}
