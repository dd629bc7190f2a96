// what: writes to a member that lies megabytes into a NULL struct
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// states: null pointer write
// expression: large
#include "opaque.h"

struct large {
    char bytes[3 << 20];
    int last;
};

int main(void)
{
    struct large *large = nothing;
    large->last = 1;
}
