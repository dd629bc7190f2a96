// A NULL that comes from a call, with a copy of the last argument in a variable. The comments mark lines for the tests.
#include <stddef.h>
#include <string.h>

struct customer {
    int discount;
};

static struct customer regular;

static struct customer *find_customer(const char *name)
{
    return strcmp(name, "regular") == 0 ? &regular : NULL;
}

static int discount_of(const struct customer *who, const char *word)
{
    return who->discount + *word; // mark: read
}

int main(int argc, char **argv)
{
    struct customer *buyer = find_customer("cat"); // mark: find
    return discount_of(buyer, argv[argc - 1]);
}
