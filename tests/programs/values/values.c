#include "scene.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum colour { RED, GREEN = 5, BLUE = -2 };

struct point {
    int x, y;
};

struct flags {
    unsigned low : 3;
    int high : 5;
};

struct login {
    const char *user, *password;
};

OPAQUE void measure(int count, unsigned long size, const char *name, enum colour colour, struct point *origin,
                    double ratio, struct point corner)
{
    static int calls = 3;
    short below = -count;
    uint64_t largest = ~size;
    bool is_ready = count > 1;
    char letter = name[1];
    float half = ratio / 2;
    int primes[3] = {2, 3, count};
    struct flags flags = {5, -3};
    enum colour unnamed = colour + 9;
    int *missing = nothing;
    sink = calls++ + primes[zero];
    *missing = below + is_ready + letter + flags.high + unnamed + origin->x + corner.y + (int)half + (int)largest;
    sink = count + size + colour + (long)name + below;
}

SCENE(scalars)
{
    measure(zero + 7, zero + 9, zero ? "" : "shelf", zero + BLUE, &(struct point){3, -4}, zero + 2.5,
            (struct point){zero + 10, zero + 20});
}

// The secrets are put together at run time, to keep them out of the source excerpt.
SCENE(secrets)
{
    char db_password[] = {'h', 'u', 'n', 't', 'e', 'r', '2', 0};
    const char *apiKey = db_password, *monkey = "banana", *pin = "4711";
    struct login login = {"admin", db_password}, *current = &login;
    sink = *(int *)nothing;
}

SCENE(unset)
{
    int never, sometimes, always = 4;
    if (zero)
        sometimes = 1;
    int result = *(int *)nothing;
    int later = 5;
    sink = later + result + never;
}

SCENE(awkward)
{
    char endless[4000];
    memset(endless, 'x', sizeof endless);
    const char *escapes = "a\033[2J\n\"b\"", *wild = (char *)(zero + 16);
    struct ring {
        struct ring *next;
    } ring = {&ring}, *start = &ring;
    int many[1000] = {0};
    sink = *(int *)nothing;
}
