#include <pthread.h>
#include <stdlib.h>
static pthread_key_t connection;
static void hang_up(void *state)
{
    free(state);
}
int lookup(void)
{
    pthread_key_create(&connection, hang_up);
    return pthread_setspecific(connection, malloc(64));
}
