#include <stdlib.h>
struct link {
    int descriptor;
#ifdef LIBRARY
    char buffer[64];
#endif
};
struct link *link_make(void);
void link_use(struct link *link);
#ifdef LIBRARY
struct link *link_make(void)
{
    return calloc(1, sizeof(struct link));
}
void link_use(struct link *link)
{
    link->buffer[0] = 1;
}
#else
int main(void)
{
    struct link *link = link_make();
    link_use(link);
    char *volatile scratch = malloc(8);
    free(scratch);
    free(scratch);
    return link->descriptor;
}
#endif
