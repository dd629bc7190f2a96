// what: A write through a freed pointer lands in the address's next owner, which crashes later in innocent code.
// command: why
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: menu->title
// fact: use-after-free
#include <stdio.h>
#include <stdlib.h>

struct download {
    long id, size, retries;
};
struct menu {
    long id, size;
    const char *title;
};

struct download *volatile active;

__attribute__((noinline)) void download_cancel(void)
{
    free(active); // ORIGIN freed
    fputs("cancelled\n", stderr);
}

__attribute__((noinline)) void download_tick(void)
{
    active->retries = 3; // ORIGIN stored
}

__attribute__((noinline)) int menu_initial(struct menu *menu)
{
    return menu->title[0]; // CULPRIT
}

int main(void)
{
    active = malloc(sizeof *active); // ORIGIN allocated
    download_cancel();
    struct menu *volatile menu = malloc(sizeof *menu); // INNOCENT
    menu->title = "File";
    download_tick();
    return menu_initial(menu);
}
