struct node {
    struct node *next;
    int value;
};

__attribute__((noinline)) static int second_value(const struct node *head)
{
    return head->next->value;
}

// The descent of a stack overflow has frames of 32 bytes.
__attribute__((noinline)) static int descend(int depth)
{
    volatile int kept = depth;
    return depth < 0 ? 0 : descend(depth + 1) + kept;
}

int main(int count, char **words)
{
    (void)words;
    return count > 1 ? descend(0) : second_value(&(struct node){0, 1});
}
