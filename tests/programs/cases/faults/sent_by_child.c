// what: another process sends the signal
// ends: SIGSEGV
// reports: 1
// kind: killed
// culprit: none
// states: sent SIGSEGV; no line of this program is to blame
#include <unistd.h>

int main(void)
{
    if (fork() == 0)
        execlp("sh", "sh", "-c", "kill -SEGV $PPID; read -r line </dev/null", NULL);
    for (;;)
        pause();
}
