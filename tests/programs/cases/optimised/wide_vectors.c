// what: The function holds instructions of AVX-512, on a way that does not run.
// processor: x86_64: they are its own
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: image->palette
#include "opaque.h"

struct image {
    long width;
    int *palette;
};

OPAQUE int first_colour(struct image *image, char *pixels)
{
    if (image->width)
        __asm__ volatile("vpermb (%0), %%zmm1, %%zmm2\n vpmovwb %%zmm2, 32(%0)\n kmovq %%k1, (%0)" ::"r"(pixels)
                         : "memory");
    return image->palette[1]; // CULPRIT
}

struct image empty;

int main(int argc, char **argv)
{
    return first_colour(&empty, argv[argc - 1]);
}
