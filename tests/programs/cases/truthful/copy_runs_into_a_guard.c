// what: memcpy reads on into a page without access, perhaps with an instruction that loads two registers
// ends: SIGSEGV
// reports: 1
// kind: bad-address
// expression: area || none
// unnamed: the pointer is sound, and only the length leads into the guard
// never: neighbour
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static char copy[1 << 17];
static void *(*volatile copier)(void *, const void *, size_t) = memcpy;

int main(void)
{
    size_t page = (size_t)getpagesize();
    char *area = mmap(0, 2 * page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(area + page, page, PROT_NONE);
    copier(copy, area + page - 16, 48); // CULPRIT
    return copy[0];
}
