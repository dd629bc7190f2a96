#include <stdlib.h>
#include <string.h>
struct wire {
    long size;
    char *bytes;
};
struct wire *wire_from_text(const char *text)
{
    struct wire *wire = malloc(sizeof *wire);
    wire->size = strlen(text);
    wire->bytes = strdup(text);
    return wire;
}
int wire_tag(const struct wire *wire)
{
    return wire->bytes[0];
}
