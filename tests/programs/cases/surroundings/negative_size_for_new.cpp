// what: A length of -1 becomes the size of an allocation.
// ends: SIGABRT
// reports: 1
// kind: uncaught-exception
// fact: limit-met
// states: No process can have so much
#include <cstdio>

__attribute__((noinline)) static void *payload_make(long length)
{
    void *payload = operator new(length); // CULPRIT
    printf("%p has %ld\n", payload, length);
    return payload;
}

int main(int argc, char **)
{
    return !payload_make(-argc);
}
