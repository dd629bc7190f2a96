#include "tests/e2e/run/terminal.h"

#include "tests/support/harness.h"

#include <poll.h>
#include <pty.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct terminal terminal_open(void)
{
    struct terminal terminal;
    terminal.shell = forkpty(&terminal.descriptor, NULL, NULL, NULL);
    if (terminal.shell == 0) {
        execlp("env", "env", "--default-signal", "PS1=prompt>", "HISTFILE=", "bash", "--norc", "--noediting", "-i",
               NULL);
        _exit(127);
    }
    terminal_expect(terminal, "", "prompt>");
    return terminal;
}

void terminal_expect(struct terminal terminal, const char *typed, const char *wanted)
{
    char seen[8192] = "";
    cr_assert_eq(write(terminal.descriptor, typed, strlen(typed)), (ssize_t)strlen(typed));
    for (size_t length = 0; !strstr(seen, wanted); length++)
        cr_assert(length < sizeof seen - 1 && poll(&(struct pollfd){terminal.descriptor, POLLIN, 0}, 1, 60000) == 1 &&
                      read(terminal.descriptor, seen + length, 1) == 1,
                  "no \"%s\" in:\n%s", wanted, seen);
}

void terminal_close(struct terminal terminal)
{
    close(terminal.descriptor);
    waitpid(terminal.shell, NULL, 0);
}
