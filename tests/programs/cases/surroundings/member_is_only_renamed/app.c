#include <stdlib.h>
#ifdef LIBRARY
struct options {
    int id, flags;
    char *reserved;
};
struct options *options_make(void)
{
    return calloc(1, sizeof(struct options));
}
#else
struct options {
    int id, flags;
    char *user_data;
};
struct options *options_make(void);
int main(void)
{
    struct options *options = options_make();
    return options->user_data[0]; // CULPRIT
}
#endif
