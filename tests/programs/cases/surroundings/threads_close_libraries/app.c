#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
enum { THREADS = 8,
       EACH = 16 };
static void *work(void *number)
{
    for (int round = 0; round < 60; round++) {
        void *libraries[EACH], *volatile blocks[EACH];
        char path[32];
        for (int i = 0; i < EACH; i++) {
            sprintf(path, "./%ld.so", (long)number * EACH + i);
            libraries[i] = dlopen(path, RTLD_NOW);
        }
        for (int i = 0; i < EACH; i++) {
            dlclose(libraries[i]);
            blocks[i] = memset(malloc(1200), 'x', 1200);
        }
        for (int i = 0; i < EACH; i++)
            free(blocks[i]);
    }
    return NULL;
}
int main(void)
{
    pthread_t threads[THREADS];
    for (long i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, (void *)i);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
