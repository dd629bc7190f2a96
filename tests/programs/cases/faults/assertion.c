// what: an assertion fails
// ends: SIGABRT
// reports: 1
// kind: assertion
// message: Assertion `zero > 1' failed
#include "opaque.h"

#include <assert.h>

int main(void)
{
    assert(zero > 1);
}
