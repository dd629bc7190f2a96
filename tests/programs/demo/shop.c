// `make demo`: a name that is not in the table makes a NULL, which crashes two calls away.
#include <stdio.h>
#include <string.h>

struct customer {
    const char *name;
    int discount;
};

static const struct customer customers[] = {{"Ada", 50}, {"Grace", 20}};

static const struct customer *find_customer(const char *name)
{
    for (size_t i = 0; i < sizeof customers / sizeof *customers; i++)
        if (strcmp(customers[i].name, name) == 0)
            return &customers[i];
    return NULL;
}

static int price_for(const struct customer *who, int price)
{
    return price - who->discount;
}

static int checkout(const char *name, int price)
{
    const struct customer *buyer = find_customer(name);
    return price_for(buyer, price);
}

int main(void)
{
    printf("%d\n", checkout("ada", 1850));
    return 0;
}
