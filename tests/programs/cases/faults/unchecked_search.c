// what: uses a search that found nothing
// flags: -fstack-protector-strong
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
