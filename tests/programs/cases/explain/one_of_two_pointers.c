// what: two pointers are used on one line and only the second is NULL
// ends: SIGSEGV
// reports: 1
// skip: lto
// kind: null-dereference
// expression: right
struct item {
    int weight, price;
};

struct item apple = {1, 2};
struct item *volatile items[2] = {&apple, 0};

__attribute__((noinline)) int cheaper(const struct item *left, const struct item *right)
{
    return left->price < right->price; /* CULPRIT */
}

int main(void)
{
    return cheaper(items[0], items[1]) + 1;
}
