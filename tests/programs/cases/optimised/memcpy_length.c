// what: A failed search makes the length for memcpy negative.
// ends: SIGSEGV
// reports: 1
// kind: bad-address || null-dereference
// aarch64 expression: stem
// states: as a signed number
// aarch64 states: as a signed number || comes from an allocation
#include <stdlib.h>
#include <string.h>
char *stem;
__attribute__((noinline)) void keep_stem(const char *file)
{
    const char *dot = strchr(file, '.');
    stem = malloc(dot - file + 1);
    memcpy(stem, file, dot - file); // CULPRIT
}
int main(void)
{
    char name[] = "Makefile";
    char *volatile p = name;
    keep_stem(p);
}
