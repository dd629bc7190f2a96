// what: divides by (int)0.5, so the variable itself is not zero
// processor: x86-64: elsewhere an integer division by zero does not trap
// ends: SIGFPE
// reports: 1
// kind: division-by-zero
// expression: (int)ratio || none
// unnamed: the divisor is converted, and a computed value need have no name
// never: : ratio is zero
__attribute__((noinline)) int per(int total, double ratio)
{
    return total / (int)ratio; /* CULPRIT */
}
int main(int argc, char **argv)
{
    return per(10, argc * 0.5);
}
