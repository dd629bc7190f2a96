#include <stdlib.h>
void plugin_start(void)
{
    char *folder = realpath(".", NULL);
    free(folder); // CULPRIT
}
