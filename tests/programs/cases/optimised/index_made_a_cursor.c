// what: The optimiser has replaced the loop's index with a pointer.
// aarch64 skip: clang-O2
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: table->rows[i].cell
#include "opaque.h"

struct cell {
    long weight, marks;
};

struct row {
    long tag;
    struct cell *cell;
};

struct table {
    unsigned count;
    struct row *rows;
};

// For aarch64, clang unrolls the loop and gives the load the line of the if.
OPAQUE long weigh(const struct table *table)
{
    long total = 0;
    for (unsigned i = 0; i < table->count; i++)
        if (table->rows[i].tag)
            total += table->rows[i].cell->marks; // CULPRIT
    return total;
}

struct cell first;
struct row rows[] = {{1, &first}, {0, 0}, {1, 0}, {1, &first}};
struct table table = {4, rows};

int main(void)
{
    return (int)weigh(&table);
}
