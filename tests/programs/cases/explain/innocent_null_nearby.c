// what: another NULL pointer is on the faulting line, but it is only compared, never followed
// ends: SIGSEGV
// reports: 1
// skip: lto
// kind: null-dereference
// expression: node
struct node {
    struct node *parent;
    int depth;
};

struct node *volatile roots[2];

__attribute__((noinline)) int is_root(const struct node *sentinel, const struct node *node)
{
    return sentinel == node->parent; /* CULPRIT */
}

int main(void)
{
    return is_root(roots[0], roots[1]) + 1;
}
