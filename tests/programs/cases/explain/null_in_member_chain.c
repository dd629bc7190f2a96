// what: the second link of a three-link chain is NULL
// aarch64 says: order->customer is NULL
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: order->customer
// says: 4711
struct address {
    int floor, zip;
};
struct customer {
    const char *name;
    struct address *address;
};
struct order {
    int id;
    struct customer *customer;
};

struct order pending = {4711, 0};
struct order *volatile next_order = &pending;

__attribute__((noinline)) int route(const struct order *order)
{
    int zip = order->customer->address->zip; /* CULPRIT */
    return zip + order->id;
}

int main(void)
{
    return route(next_order) > 0;
}
