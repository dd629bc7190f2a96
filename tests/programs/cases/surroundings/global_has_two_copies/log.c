#include <stdlib.h>
int *logger;
void log_start(void)
{
    logger = calloc(1, sizeof *logger);
}
void log_count(void)
{
    ++*logger; // CULPRIT
}
