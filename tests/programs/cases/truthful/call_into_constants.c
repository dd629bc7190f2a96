// what: a function pointer leads to a constant that is mapped together with the code
// flags: -Wl,-z,noseparate-code
// ends: SIGILL
// reports: 1
// kind: bad-jump
// expression: handler
// says: data, not code
// never: trap instruction
#include <stdint.h>

// No instruction on either processor.
static const uint32_t table[4] = {0x00000b0f};
static void (*volatile handler)(void);

int main(void)
{
    handler = (void (*)(void))table;
    handler(); // CULPRIT
    return 3;
}
