// what: A reference count is decremented in a block that is already free, which bends the allocator's list: "unaligned tcache chunk".
// command: why
// ends: SIGABRT
// reports: 1
// needs: glibc 2.32
// kind: heap-corruption
// fact: use-after-free
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct reply {
    long holders;
    char text[32];
};

long replies_freed;

__attribute__((noinline)) struct reply *reply_new(const char *text)
{
    struct reply *reply = malloc(sizeof *reply); // CULPRIT
    reply->holders = 1;
    snprintf(reply->text, sizeof reply->text, "%s", text);
    return reply;
}

__attribute__((noinline)) void reply_drop(struct reply *reply)
{
    if (--reply->holders == 0) {
        free(reply); // ORIGIN freed
        replies_freed++;
    }
}

int main(void)
{
    struct reply *first = reply_new("hello"), *second = reply_new("busy");
    struct reply *cached = second; // takes no reference
    reply_drop(first);
    reply_drop(second);
    reply_drop(cached);
    for (int i = 0; i < 2; i++)
        fprintf(stderr, "%s\n", reply_new("again")->text);
    return 0;
}
