// `make demo`: a comparator under qsort meets an order that has no customer.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

struct customer {
    const char *name;
    int discount;
};

struct order {
    int id, count;
    const int *prices;
    const struct customer *customer;
};

static int order_total(const struct order *order)
{
    int total = 0;
    for (int i = 0; i < order->count; i++)
        total += order->prices[i];
    total -= order->customer->discount;
    return total;
}

static int by_total(const void *left, const void *right)
{
    return order_total(left) - order_total(right);
}

static void *sort_pending(void *orders)
{
    qsort(orders, 3, sizeof(struct order), by_total);
    return NULL;
}

int main(void)
{
    static const int prices[] = {1200, 650, 80};
    static const struct customer regular = {"regular", 50};
    struct order pending[] = {{4709, 1, prices, &regular}, {4710, 3, prices, &regular}, {4711, 2, prices, NULL}};
    pthread_t sorter;
    pthread_create(&sorter, NULL, sort_pending, pending);
    pthread_join(sorter, NULL);
    printf("the smallest order is %d\n", pending[0].id);
    return 0;
}
