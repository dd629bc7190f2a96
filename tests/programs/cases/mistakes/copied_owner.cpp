// what: a copy shares its buffer with the original, and both free it
// ends: SIGABRT
// reports: 1
// builds: O0
// hint: double-free
// hint: double-free-by-copy
// kind: heap-corruption
struct Text {
    char *bytes = new char[16];
    ~Text()
    {
        delete[] bytes; /* CULPRIT */
    }
};

int main()
{
    Text first;
    Text second = first;
    return 0;
}
