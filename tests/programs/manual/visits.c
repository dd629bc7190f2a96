// A visit that has expired is still used.
#include <stdlib.h>

struct user {
    long number, quota;
};

struct visit {
    long requests;
    struct user *user;
};

static void visit_expire(struct visit *visit)
{
    visit->user = NULL;
}

static long visit_quota(const struct visit *visit)
{
    return visit->user->quota;
}

int main(void)
{
    static struct user ada = {1, 50};
    struct visit *visit = calloc(1, sizeof *visit);
    visit->user = &ada;
    while (++visit->requests < 1000)
        if (visit->requests == 400)
            visit_expire(visit);
    return (int)visit_quota(visit);
}
