// what: reads from a file that could not be opened
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// hint: unchecked-fopen
// states: fgets faulted on a NULL argument
// expression: file
#include <stdio.h>

int main(void)
{
    char line[80];
    FILE *file = fopen("missing.txt", "r");
    fgets(line, sizeof line, file);
}
