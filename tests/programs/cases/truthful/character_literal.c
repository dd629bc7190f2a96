// what: a guarded zero stands beside a divisor with a character literal
// processor: x86-64: elsewhere an integer division by zero does not trap
// ends: SIGFPE
// reports: 1
// kind: division-by-zero
// expression: c - '0' || (c - '0') || none
// unnamed: the divisor is computed, and a computed value need have no name
__attribute__((noinline)) int f(int total, int n, char c)
{
    return (n ? total / n : 0) + total / (c - '0'); /* CULPRIT */
}
int main(int argc, char **argv)
{
    return f(10, argc - 1, '0' + argc - 1);
}
