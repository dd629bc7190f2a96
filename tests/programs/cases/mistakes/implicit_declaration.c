// what: a missing #include makes a returned pointer an int, which cuts it to 32 bits
// flags: -w -Wno-implicit-function-declaration -Wno-int-conversion
// aarch64 expression: zone || none
// unnamed: on aarch64, gcc may extend and use the result with no variable between
// ends: SIGSEGV
// reports: 1
// hint: truncated-pointer
// kind: bad-address
// expression: zone
// states: 32 bits
#include <stdio.h>

int main(void)
{
    char *zone = getenv("PATH");
    printf("%d\n", zone[0]); /* CULPRIT */
    return 0;
}
