// what: a loop runs over a local array into the canary
// flags: -fstack-protector-all -w
// command: why
// ends: SIGABRT
// reports: 1
// kind: buffer-overflow
// states: the stack canary was overwritten
__attribute__((noinline)) void fill(volatile char *text, int count)
{
    for (int i = 0; i < count; i++)
        text[i] = 'x'; /* ORIGIN stored */
}

int main(int count, char **words)
{
    char text[8];
    fill(text, 10 + count + (words[0] == 0));
    return text[0];
}
