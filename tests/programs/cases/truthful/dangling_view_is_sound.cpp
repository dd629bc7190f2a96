// what: A view's text has been unmapped, but the view is as it was made.
// flags: -std=c++17
// ends: SIGSEGV
// reports: 1
// kind: bad-address
// expression: text[index] || none
// unnamed: a sound view's own pointer has no name
// never: is invalid
#include "opaque.h"

#include <string_view>
#include <sys/mman.h>

OPAQUE int letter(const std::string_view &text, unsigned long index)
{
    return text[index]; // CULPRIT
}

int main(int argc, char **)
{
    void *page = mmap(nullptr, 1 << 20, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    std::string_view text(static_cast<char *>(page), 100);
    munmap(page, 1 << 20);
    return letter(text, static_cast<unsigned long>(argc));
}
