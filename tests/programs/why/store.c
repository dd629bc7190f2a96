// The first argument says how the run goes. A file counts the runs, for those that differ from the first.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

struct cart {
    long count, *owner;
} carts[4];
long somebody, *nobody;

static int run_count(void)
{
    int file = open("runs", O_WRONLY | O_CREAT | O_APPEND, 0600);
    return write(file, "x", 1) == 1 ? (int)lseek(file, 0, SEEK_END) : 0;
}

static void expire(struct cart *cart)
{
    cart->owner = NULL; // expired
}

static void expire_unseen(struct cart *cart, const char *way)
{
    if (strcmp(way, "kernel") == 0 && read(open("/dev/zero", O_RDONLY), cart, sizeof *cart) > 0)
        return;
    if (fork() == 0) {
        expire(cart);
        _exit(0);
    }
    wait(NULL);
}

static int input_is_right(void)
{
    char line[16];
    return fgets(line, sizeof line, stdin) && strcmp(line, "expire\n") == 0;
}

int main(int count, char **words)
{
    const char *way = words[count - 1];
    int run = run_count(), is_again = run > 1;
    printf("output of run %d\n", run);
    fflush(stdout);
    struct cart *cart = &carts[strcmp(way, "moves") == 0 && run > 2];
    if (strcmp(way, "shared") == 0)
        cart = mmap(NULL, sizeof *cart, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (strcmp(way, "input") == 0)
        cart = malloc(sizeof *cart);
    cart->owner = &somebody;
    if (strcmp(way, "kernel") == 0 || strcmp(way, "shared") == 0)
        expire_unseen(cart, way);
    else if (strcmp(way, "atomic") == 0)
        nobody = __atomic_exchange_n(&cart->owner, NULL, __ATOMIC_SEQ_CST); // exchanged
    else if (strcmp(way, "input") == 0 ? input_is_right() : strcmp(way, "heals") != 0 || !is_again)
        expire(cart);
    if (strcmp(way, "elsewhere") == 0 && is_again)
        return (int)*nobody;
    if (strcmp(way, "waits") == 0 && is_again)
        return system("setsid sleep 1000 & echo $! $$ $PPID >pids.new; mv pids.new pids; wait");
    if (strcmp(way, "forks") == 0 && fork() != 0)
        return wait(NULL) < 0;
    if (strcmp(way, "aborts") == 0)
        abort();
    return (int)*cart->owner;
}
