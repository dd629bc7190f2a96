// Waits until its input ends.
#include <stdio.h>
#include <sys/prctl.h>

int main(void)
{
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    return getchar() != EOF;
}
