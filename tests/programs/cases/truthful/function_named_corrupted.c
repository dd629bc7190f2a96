// what: A GLib assertion fails in a function whose name holds a word of glibc's heap messages.
// flags: $(pkg-config --cflags --libs glib-2.0)
// ends: SIGABRT
// reports: 1
// kind: assertion
// hint: none
// never: allocator
#include <glib.h>

static void rebuild_corrupted_index(int stage)
{
    if (stage)
        g_assert_not_reached(); // CULPRIT
}

int main(int argc, char **argv)
{
    rebuild_corrupted_index(argc);
}
