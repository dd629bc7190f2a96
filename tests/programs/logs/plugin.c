// One bug, behind the entry points of a Java library, a Redis module and an MPI program.
#include <string.h>

struct order {
    int id, total;
};

static struct order *volatile current;
static const char *volatile name;

static int order_total(void)
{
    return current->total; // mark: read
}

static int name_length(void)
{
    return (int)strlen(name); // mark: strlen
}

int Java_Host_total(void)
{
    return order_total(); // mark: java
}

int RedisModule_OnLoad(void)
{
    return order_total(); // mark: redis
}

#ifdef RANKS
int MPI_Init(int *argc, char ***argv);

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    return argc > 1 ? name_length() : order_total();
}
#endif
