// what: the result is loaded ahead of another statement, which is not to blame
// builds: gcc-O2
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: account
// never: statements.c:18
struct account {
    long id, balance;
};

struct account *volatile missing;
long reads;

__attribute__((noinline)) long balance_of(struct account *account)
{
    long balance = account->balance;
    reads++;
    return balance;
}

int main(void)
{
    return balance_of(missing) > 0;
}
