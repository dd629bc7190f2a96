// what: writes into a literal
// ends: SIGSEGV
// reports: 1
// kind: read-only-write
// hint: string-literal
// states: a string literal or other constant text, "constant"
// expression: text
#include "opaque.h"

int main(void)
{
    char *text = "constant";
    text[zero] = 'C';
}
