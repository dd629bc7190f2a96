// what: g_error ends the program with a breakpoint.
// flags: $(pkg-config --cflags --libs glib-2.0)
// ends: SIGTRAP
// reports: 1
// kind: trap
// aarch64 kind: abort
// fact: fatal-message
// states: no schema named org.app
#include <glib.h>

int main(void)
{
    g_error("no schema named %s", "org.app"); // CULPRIT
}
