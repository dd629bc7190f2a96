// what: calls a callback that was never set
// ends: SIGSEGV
// reports: 1
// kind: null-call
// expression: button->on_click
struct button {
    int clicks;
    void (*on_click)(int);
};

struct button ok;
struct button *volatile focused = &ok;

__attribute__((noinline)) void press(struct button *button)
{
    button->on_click(1); /* CULPRIT */
    button->clicks++;
}

int main(void)
{
    press(focused);
    return 0;
}
