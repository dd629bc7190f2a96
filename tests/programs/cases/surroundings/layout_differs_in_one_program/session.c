#include "session.h"
#include <stdlib.h>
struct session *session_open(const char *user)
{
    struct session *session = calloc(1, sizeof *session);
    session->user = user;
    return session;
}
