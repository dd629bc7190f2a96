// what: the faulting load is scheduled after the frame is taken down, where clang 14 has no unwind rules on aarch64
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: settings
// never: ran off
#include <unistd.h>

struct settings {
    long version, timeout;
} * settings;

int main(void)
{
    usleep(1);
    return settings->timeout > 0; /* CULPRIT */
}
