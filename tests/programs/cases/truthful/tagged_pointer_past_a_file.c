// what: a tagged pointer reaches past the end of a mapped file
// processor: aarch64: only there is the top byte ignored
// ends: SIGBUS
// reports: 1
// kind: bus-error
// says: at offset 70000,
#include <fcntl.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

int main(void)
{
    int file = open("short.bin", O_RDWR | O_CREAT, 0600);
    if (ftruncate(file, 10) != 0)
        return 1;
    uintptr_t start = (uintptr_t)mmap(0, 1 << 17, PROT_READ, MAP_SHARED, file, 0);
    return *(volatile char *)((start | 0x5aULL << 56) + 70000); // CULPRIT
}
