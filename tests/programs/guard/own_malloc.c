// A program whose own free would hand a guarded block to glibc.
#include <string.h>

void __libc_free(void *block);

void free(void *block)
{
    __libc_free(block);
}

int main(int count, char **words)
{
    char *volatile copy = strdup(words[count - 1]);
    free(copy);
    return 0;
}
