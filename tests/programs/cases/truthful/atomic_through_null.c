// what: an atomic operation, which may be a call into libgcc, goes through NULL
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: counter
long *volatile missing;

__attribute__((noinline)) void count_up(long *counter)
{
    __atomic_fetch_add(counter, 1, __ATOMIC_SEQ_CST); /* CULPRIT */
}

int main(void)
{
    count_up(missing);
    return 0;
}
