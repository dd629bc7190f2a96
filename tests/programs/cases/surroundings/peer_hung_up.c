// what: A server writes to a socket whose peer has gone.
// command: why
// ends: SIGPIPE
// reports: 1
// kind: killed
// fact: broken-pipe
// hint: broken-pipe
#include <sys/socket.h>
#include <unistd.h>

int main(void)
{
    int ends[2];
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    close(ends[1]);
    return send(ends[0], "200 fine\n", 9, 0) < 0; // CULPRIT
}
