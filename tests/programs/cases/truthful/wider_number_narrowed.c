// what: 256 is zero only as a char, so its line did not make a zero
// processor: x86-64: elsewhere an integer division by zero does not trap
// ends: SIGFPE
// reports: 1
// builds: O0
// kind: division-by-zero
// without: produced
// never: wide is zero
int main(int count, char **words)
{
    long wide = 256;
    return (count + **words) / (char)wide; /* CULPRIT */
}
