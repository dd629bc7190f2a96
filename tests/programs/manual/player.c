// A cancelled download is written to, after its block has gone to the menu.
#include <stdlib.h>

struct download {
    long received, size, retries;
};

struct menu {
    long rows, selected;
    const char *title;
};

static struct download *active;

static void download_start(void)
{
    active = calloc(1, sizeof *active);
}

static void download_cancel(void)
{
    free(active);
}

static void download_tick(void)
{
    active->retries = 3;
}

static int menu_initial(const struct menu *menu)
{
    return menu->title[0];
}

int main(void)
{
    download_start();
    download_cancel();
    struct menu *menu = malloc(sizeof *menu);
    menu->title = "Albums";
    download_tick();
    return menu_initial(menu) != 'A';
}
