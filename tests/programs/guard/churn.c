// churn SEED [ERROR]: uses every allocation function at random, and checks what each promises. With ERROR it then
// misuses one block, after printing its size and the offset.
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SLOTS = 64, ROUNDS = 1500, THREADS = 3 };

#define CHECK(condition) ((condition) ? (void)0 : (printf("line %d\n", __LINE__), exit(1)))

static size_t below(uint64_t *state, size_t bound)
{
    *state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (*state >> 24) % bound;
}

static size_t any_size(uint64_t *state)
{
    static const size_t bounds[] = {2, 40, 40, 600, 9000, 300000};
    return below(state, 8) ? below(state, bounds[below(state, 6)]) : 4096 * below(state, 4);
}

static char *any_block(uint64_t *state, size_t size)
{
    size_t alignment = (size_t)8 << below(state, 12);
    void *block = NULL;
    switch (below(state, 7)) {
    case 0:
        block = calloc(size, 1);
        for (size_t i = 0; i < size; i++)
            CHECK(!((char *)block)[i]);
        return block;
    case 1:
        CHECK(posix_memalign(&block, alignment, size) == 0);
        break;
    case 2:
        block = memalign(alignment, size);
        break;
    case 3:
        block = aligned_alloc(alignment, size);
        break;
    case 4:
        block = valloc(size);
        alignment = 4096;
        break;
    default:
        block = below(state, 2) ? malloc(size) : reallocarray(NULL, size, 1);
        alignment = size < 16 ? 1 : 16;
    }
    CHECK(block && (uintptr_t)block % alignment == 0);
    return block;
}

static void *churn(void *seed)
{
    uint64_t state = (uint64_t)seed;
    char *blocks[SLOTS] = {0};
    size_t sizes[SLOTS] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        size_t slot = below(&state, SLOTS), size = any_size(&state), kept = 0;
        if (blocks[slot] && size && below(&state, 2)) {
            blocks[slot] = realloc(blocks[slot], size);
            kept = size < sizes[slot] ? size : sizes[slot];
        } else {
            errno = EDOM;
            free(blocks[slot]);
            CHECK(errno == EDOM);
            blocks[slot] = any_block(&state, size);
        }
        CHECK(!kept || (blocks[slot][0] == (char)slot && blocks[slot][kept - 1] == (char)slot));
        CHECK(malloc_usable_size(blocks[slot]) >= size);
        memset(blocks[slot], (int)slot, malloc_usable_size(blocks[slot]));
        sizes[slot] = size;
    }
    return NULL;
}

static void misuse(uint64_t state, const char *error)
{
    size_t size = 2 + any_size(&state);
    long offset = (long)below(&state, size);
    if (strcmp(error, "past") == 0)
        offset = (long)(size + below(&state, 200));
    else if (strcmp(error, "before") == 0)
        offset = -1 - (long)below(&state, 200);
    else if (strcmp(error, "inner") == 0)
        offset = offset ? offset : 1;
    printf("%zu %ld\n", size, offset);
    fflush(stdout);
    char *volatile block = malloc(size); // allocated
    if (strcmp(error, "after") == 0 || strcmp(error, "twice") == 0)
        free(block); // freed
    if (strcmp(error, "twice") == 0 || strcmp(error, "inner") == 0)
        free(block + (*error == 'i' ? offset : 0));
    block[offset] = 1;
}

int main(int count, char **words)
{
    uint64_t seed = strtoul(words[1], NULL, 10);
    if (count > 2) {
        misuse(seed, words[2]);
        return 0;
    }
    volatile size_t huge = SIZE_MAX;
    void *unset;
    CHECK(!malloc(huge) && !calloc(huge, 2) && posix_memalign(&unset, 24, 8) == EINVAL);
    pthread_t threads[THREADS];
    for (uint64_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, churn, (void *)(seed + i));
    int status = 0;
    if (fork() == 0)
        exit(churn((void *)~seed) != NULL);
    wait(&status);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return status != 0;
}
