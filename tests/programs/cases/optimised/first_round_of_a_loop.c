// what: A loop steps a pointer of its own, which started as a member that is NULL.
// aarch64 skip: clang-O2
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: table->slots
#include "opaque.h"

struct slot {
    char *name;
    long count, flags;
};

struct table {
    long size;
    struct slot *slots;
};

// For aarch64, clang unrolls the loop and gives the store the line of the for.
OPAQUE void table_clear(struct table *table, int count)
{
    for (int i = 0; i < count; i++)
        table->slots[i].count = i; // CULPRIT
}

int main(void)
{
    struct table table = {0};
    table_clear(&table, 3 + (int)zero);
}
