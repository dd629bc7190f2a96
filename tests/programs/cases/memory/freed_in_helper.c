// what: A list is freed twice through a helper; the helper's caller is the line to show, and nothing was overwritten.
// preload: libfaultline-heap.so
// ends: SIGSEGV || SIGABRT
// reports: 1
// kind: heap-corruption
// builds: O0
// states: playlist_reset
// never: bad write
#include <stdlib.h>
#include <string.h>
struct playlist {
    char **songs;
};
__attribute__((noinline)) void drop_songs(char **songs)
{
    for (char **s = songs; *s; s++)
        free(*s);
    free(songs);
}
__attribute__((noinline)) void playlist_reset(struct playlist *p)
{
    drop_songs(p->songs); /* the bug: p->songs is left dangling */
    __asm__ volatile("");
}
__attribute__((noinline)) void playlist_close(struct playlist *p)
{
    drop_songs(p->songs);
    p->songs = NULL;
}
int main(void)
{
    struct playlist p = {calloc(8, sizeof(char *))};
    p.songs[0] = strdup("one");
    playlist_reset(&p);
    playlist_close(&p);
}
