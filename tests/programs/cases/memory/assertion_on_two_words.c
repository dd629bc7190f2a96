// what: Either of two members may have failed an assertion, so no store is blamed.
// command: why
// ends: SIGABRT
// reports: 1
// kind: assertion
// without: stored
#include <assert.h>

volatile struct {
    int is_open, is_ready;
} queue = {1, 1};

int main(void)
{
    queue.is_open = 0;
    assert(queue.is_open && queue.is_ready); // CULPRIT
}
