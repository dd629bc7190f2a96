// what: Part of a vector has been overwritten, so that its elements lie nowhere.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: frames
// says: frames is invalid
#include "opaque.h"

#include <cstdint>
#include <cstring>
#include <vector>

OPAQUE long innermost(const std::vector<long> &frames)
{
    return frames.back(); // CULPRIT
}

int main()
{
    auto *frames = new std::vector<long>(3);
    const std::uintptr_t small = 24;
    memcpy(reinterpret_cast<char *>(frames) + sizeof small, &small, sizeof small);
    return static_cast<int>(innermost(*frames));
}
