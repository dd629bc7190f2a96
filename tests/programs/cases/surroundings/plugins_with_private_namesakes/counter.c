#include <stdlib.h>
static int *volatile state;
int plugin_run(void)
{
    return !(state = calloc(1, sizeof *state));
}
