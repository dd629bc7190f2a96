#include "session.h"
int main(int argc, char **argv)
{
    struct session *session = session_open(argv[0]);
    return session->user[argc]; // CULPRIT
}
