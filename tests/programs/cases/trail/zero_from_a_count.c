// what: a count of zero becomes a divisor one call further down
// processor: x86-64: elsewhere an integer division by zero does not trap
// ends: SIGFPE
// reports: 1
// kind: division-by-zero
// expression: count
// states: count_active
int active[4];

__attribute__((noinline)) int count_active(void)
{
    int found = 0;
    for (int i = 0; i < 4; i++)
        found += active[i];
    return found;
}

__attribute__((noinline)) int average(int sum, int count)
{
    return sum / count; /* CULPRIT */
}

int main(int argc, char **argv)
{
    int workers = count_active(); /* ORIGIN produced */
    return average(argc * 90, workers) > 4;
}
