// what: an assertion has the words of three hints
// ends: SIGABRT
// reports: 1
// kind: assertion
// hint: none
#include <assert.h>

int main(void)
{
    int misaligned = 1, noexcept = 1;
    assert(!misaligned && !noexcept && "MAP_FAILED");
}
