// what: reads a mapping past the end of its file
// ends: SIGBUS
// reports: 1
// kind: bus-error
// hint: truncated-mapping
// states: offset 5000, past the end of the mapped file short.dat, which has 0 bytes
#include "opaque.h"

#include <fcntl.h>
#include <stddef.h>
#include <sys/mman.h>

int main(void)
{
    int file = open("short.dat", O_RDWR | O_CREAT, 0600);
    char *bytes = mmap(NULL, 8192, PROT_READ, MAP_SHARED, file, 0);
    sink = bytes[5000];
}
