// what: A call's result is stored in a member, and the next line uses the register in its place.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: program->code
#include "opaque.h"

struct program {
    long size;
    int *code;
};

OPAQUE int *code_grow(long size)
{
    return (int *)(zero * size);
}

OPAQUE void emit(struct program *program, int operation)
{
    program->code = code_grow(program->size + 1);
    program->code[0] = operation; // CULPRIT
}

int main(void)
{
    struct program program = {0};
    emit(&program, 7);
}
