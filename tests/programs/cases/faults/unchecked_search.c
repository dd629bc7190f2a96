// what: uses a search that found nothing
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// hint: unchecked-search
// expression: equals
#include <string.h>

int main(void)
{
    char line[] = "name";
    char *equals = strchr(line, '=');
    *equals = '\0';
}
