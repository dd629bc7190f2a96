#include <assert.h>
void pump(void);
#ifdef LIBRARY
__attribute__((noinline)) void on_event(int number)
{
    __asm__ volatile("");
}
void pump(void)
{
    on_event(3);
}
#else
void on_event(int number)
{
    assert(number < 3); // CULPRIT
}
int main(void)
{
    pump();
}
#endif
